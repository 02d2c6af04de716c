"""An analysis that stays in step with its folder, while several tabs and commands edit it."""

import copy
import operator
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from threading import Lock, RLock, Timer
from uuid import uuid4

from polytopic._runtime.threads import Workers
from polytopic.analysis.api.opening import as_saved
from polytopic.analysis.api.topics import TopicAnalysis, folder_of
from polytopic.analysis.browsing.collection import Collection
from polytopic.analysis.browsing.texts import Texts
from polytopic.analysis.saved import estimator_of, to_saved
from polytopic.analysis.state import State
from polytopic.storage.folder import catch_up, is_as_seen, is_unfinished, locked, model_path, write_model

_QUIET_SECONDS = 3.0  # The other files wait for a pause, since writing them would slow the next edit.


class LiveAnalysis:
    """Any thread may use it. `found` is kept up to date too; without a `folder`, it alone has the edits.

    An edit is in the model file before `change` returns. The report and the tables follow a little later, and until
    then the folder is marked as unfinished, so that the next `open_analysis` writes them if this process is killed.

    What its user does to `found` meanwhile, as in a notebook, shows at once, and is saved with the next change.
    """

    def __init__(self, found: TopicAnalysis, folder: Path | None) -> None:
        self._found, self._folder = found, folder and Path(folder).resolve()
        self._now = copy.copy(found)
        self._written: TopicAnalysis | None = None
        self._lock, self._catching_up, self._timer = RLock(), Lock(), Timer(0, self._catch_up)
        self._stamp, self._unsaved_version = (0, 0, 0), uuid4().hex[:16]

    @property
    def version(self) -> str:
        """It changes with the analysis."""
        with self._lock:
            now = self.current()
            return now._seen[self._folder][:16] if self._folder and self._is_saved else self._unsaved_version

    def current(self) -> TopicAnalysis:
        """As it is now. What is returned does not change afterwards."""
        with self._lock:
            found, now = self._found, self._now
            if found._findings is not now._findings or (found._collection, found._seen) != (now._collection, now._seen):
                self._now, self._unsaved_version = copy.copy(self._found), uuid4().hex[:16]
            if self._folder and self._is_saved and (stamp := _stamp(self._folder)) != self._stamp:
                if not is_as_seen(self._folder, self._now._seen):
                    if not isinstance(saved := as_saved(self._folder), TopicAnalysis):
                        raise ValueError(f"{self._folder} now holds a model of interactions, and has no topics.")
                    self._become(_with_texts(saved, self._now))
                self._stamp = stamp
            return self._now

    def change(self, edit: Callable[[TopicAnalysis], object], expected: str | None = None) -> TopicAnalysis:
        """Call `edit` on the latest analysis, and save it. It is refused if that is not of the `expected` version."""
        with locked(self._folder) if self._folder else nullcontext(), self._lock:
            if expected not in (None, self.version):
                raise ValueError("The topics were changed meanwhile, in another tab or by a command. Look again first.")
            draft = copy.copy(self.current())
            if self._folder and not self._is_saved and not is_as_seen(self._folder, draft._seen):
                raise ValueError(
                    f"The analysis was changed both in Python and in {self._folder.name}, so an edit would lose one of "
                    "those changes. Save it to another folder, or open that one again."
                )
            self._timer.cancel()
            self._timer = Timer(_QUIET_SECONDS, self._catch_up)
            try:
                edit(draft)
                jobs: list[Callable[[], object]] = [
                    partial(self._save, draft),
                    *draft._findings.preparations(self._now._findings),
                ]
                with Workers(2) as workers:  # Compressing the model leaves Python free to test the edited topics.
                    workers.map(operator.call, jobs)
            finally:
                self._timer.start()
            self._become(draft)
            self._stamp = _stamp(self._folder) if self._folder else self._stamp
            return draft

    def close(self) -> None:
        """Wait until all the folder's files show the last edit."""
        self._timer.cancel()
        self._catch_up()

    @property
    def _is_saved(self) -> bool:
        return folder_of(self._now) == self._folder

    def _save(self, draft: TopicAnalysis) -> None:
        if self._folder:
            draft._seen |= write_model(self._folder, estimator_of(draft._state), to_saved(draft._state, self._folder))
            draft._saved = {self._folder: draft._findings}
            self._written = draft

    def _become(self, analysis: TopicAnalysis) -> None:
        self._now, self._unsaved_version = analysis, uuid4().hex[:16]
        self._found.__dict__ = vars(copy.copy(analysis))

    def _catch_up(self) -> None:
        """After a failure the mark stays, so the next opening tries again, and says what is wrong."""
        with self._catching_up, suppress(OSError, ValueError):
            if self._folder and (written := self._written) and is_unfinished(self._folder):
                catch_up(self._folder, written._writers(), written._seen)


def _with_texts(saved: TopicAnalysis, earlier: TopicAnalysis) -> TopicAnalysis:
    """After a mere edit, the texts need not be read again."""
    sources = [*earlier._texts.sources, *saved._texts.sources]
    is_same = _documents_of(saved._state) == _documents_of(earlier._state)
    saved._collection = earlier._collection if is_same else Collection(Texts(saved._state, sources))
    return saved


def _documents_of(state: State) -> tuple[object, ...]:
    """Another fit may have the same topics, and yet other labels for its documents."""
    columns = [
        [one.ids, one.fingerprints, one.times, one.groups, one.titles, *one.kept.values()]
        for one in state.corpus.batches
    ]
    return state.key, state.settings, [hash(tuple(column)) for own in columns for column in own]


def _stamp(folder: Path) -> tuple[int, int, int]:
    about = model_path(folder).stat()
    return about.st_ino, about.st_mtime_ns, about.st_size
