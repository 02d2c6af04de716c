"""The workbench's codes, in a file beside the model, so that no edit, update or save rewrites them.

Each code is kept with the topics that its coder was offered. It then still means the same after those are edited.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polytopic._runtime.files import replacing
from polytopic.analysis.inference.sampling import in_random_order
from polytopic.analysis.summaries.findings import Findings
from polytopic.analysis.validation.codes import OTHER, Codes, distinct_ids
from polytopic.io.spellings import spelling_key
from polytopic.io.table import encodable
from polytopic.storage.folder import locked

CODES = "codes.json"

_FORMAT = 1
_LONGEST_CODER = 100

Saved = dict[str, Any]
Part = list[int]  # A topic's first number; and for each split that it went through, that split's key and the side.


class _Overlaps(NamedTuple):
    """Whether each earlier topic lies `within` each of today's, or `meets` it; and which of today's were `offered`."""

    numbers: list[int]
    within: np.ndarray
    meets: np.ndarray
    offered: np.ndarray

    def marks(self, given: list[int]) -> np.ndarray:
        rows = list(map(self.numbers.index, given))
        return np.select([self.within[rows].any(axis=0), self.meets[rows].any(axis=0) | ~self.offered], [1, np.nan], 0)


class Coding:
    """The codes in a folder, as they bear on today's topics. A document is given by its place in the corpus."""

    def __init__(self, folder: Path, findings: Findings) -> None:
        self._folder, self._findings, self._saved = folder, findings, _read(folder)

    def sample(self, size: int) -> list[int]:
        """The documents to code, in order. They are those of `found.sample(size)`."""
        return in_random_order(np.flatnonzero(self._findings.has_words), 0)[: max(size, 0)].tolist()

    @property
    def codes(self) -> Codes:
        """Those of other documents or topics, from before another fit into the folder, stay in the file unused."""
        marks, schemes, n_unused = {}, list(map(self._overlaps, self._saved["schemes"])), 0
        for entry in self._saved["codes"]:
            own = schemes[entry["scheme"]].marks(entry["topics"])
            if self._is_ours(entry) and not np.isnan(own).all():
                marks[entry["document"], entry["coder"]] = own
            else:
                n_unused += 1
        note = f"{n_unused:,} codes in {CODES} are not used: they were given to other documents or topics than these."
        return Codes.of(marks, len(self._findings.numbers), [note] * (n_unused > 0))

    @property
    def coders(self) -> list[str]:
        return list(dict.fromkeys(entry["coder"] for entry in self._saved["codes"]))

    def codes_of(self, coder: str, outdated: bool = False) -> dict[int, list[int]]:
        """Each coded document's topics. A code is `outdated` if it says nothing of a topic that came about later."""
        codes, coder, numbers = self.codes, self._spelling(coder), np.array(self._findings.numbers)
        return {
            document: numbers[marks == 1].tolist()
            for document, own, marks in zip(codes.documents.tolist(), codes.coders, codes.marks, strict=True)
            if own == coder and (outdated or not np.isnan(marks).any())
        }

    def record(self, document: int, coder: str, topics: Iterable[int] | None) -> None:
        """Set one coder's topics of a document. An empty list says that it has none, and None takes the code back."""
        if (
            isinstance(document, bool)
            or not isinstance(document, Integral)
            or not 0 <= document < self._findings.corpus.size
        ):
            raise ValueError(f"There is no document {document!r}.")
        if not isinstance(coder, str) or not 0 < len(coder.strip()) <= _LONGEST_CODER:
            raise ValueError(f"Give the coder's name, in at most {_LONGEST_CODER} characters.")
        numbers = None if topics is None else sorted(self._findings.numbers_of(topics))
        with locked(self._folder):
            saved = self._saved = _read(self._folder)
            key = {
                "document": int(document),
                "fingerprint": self._fingerprint(document),
                "coder": self._spelling(coder),
            }

            def is_replaced(entry: Saved) -> bool:
                is_this_model = saved["schemes"][entry["scheme"]]["model"] == self._scheme["model"]
                return key.items() <= entry.items() and (is_this_model or numbers is None)

            saved["codes"] = [entry for entry in saved["codes"] if not is_replaced(entry)]
            if numbers is not None:
                saved["schemes"] += [self._scheme] * (self._scheme not in saved["schemes"])
                saved["codes"].append(key | {"scheme": saved["schemes"].index(self._scheme), "topics": numbers})
            with replacing(self._folder / CODES) as scratch:
                scratch.write_text(json.dumps(saved), encoding="utf-8")

    def columns(self) -> dict[str, list[str]]:
        """As a spreadsheet of codes. It has no way to say that a code is outdated, so those are left out."""
        ids = distinct_ids(self._findings)
        rows = [(coder, *coded) for coder in self.coders for coded in self.codes_of(coder).items()]
        return {
            "id": [ids[document] for _, document, _ in rows],
            "coder": [coder for coder, *_ in rows],
            "code": ["; ".join(map(str, topics)) or OTHER for *_, topics in rows],
        }

    def _spelling(self, coder: str) -> str:
        """`ann` is `Ann`, who would otherwise agree with herself."""
        coder = encodable(coder.strip())
        return next((known for known in self.coders if spelling_key(known) == spelling_key(coder)), coder)

    @cached_property
    def _fingerprints(self) -> np.ndarray:
        return self._findings.corpus.column("fingerprints")

    def _fingerprint(self, document: int) -> str:
        return str(self._fingerprints[document]) if document < len(self._fingerprints) else ""

    def _is_ours(self, entry: Saved) -> bool:
        document = entry["document"]
        return bool(document < self._findings.corpus.size and entry["fingerprint"] == self._fingerprint(document))

    @cached_property
    def _scheme(self) -> Saved:
        """Today's topics, each with the parts of fitted topics that it consists of."""
        findings, edits = self._findings, self._findings.state.edits
        parts = edits.replay(
            [[[number]] for number in edits.of_fitted(len(findings.state.topics))],
            lambda merged: list(chain.from_iterable(merged)),
            lambda edit, whole: [[[*part, edit.topics[1], side] for part in whole] for side in edit.topics],
            lambda edit, known: {edit.topics[0]: [[edit.topics[0]]]} | known,
        )
        topics = zip(findings.numbers, findings.names, strict=True)
        listed = [{"number": number, "name": name, "parts": parts[number]} for number, name in topics]
        return {"model": findings.state.key, "topics": listed}

    def _overlaps(self, scheme: Saved) -> _Overlaps:
        """The topics of another fit are known by their names alone."""
        theirs, ours = scheme["topics"], self._scheme["topics"]
        numbers = [topic["number"] for topic in theirs]
        if scheme["model"] != self._scheme["model"]:
            same = np.array([[bool(old["name"]) and old["name"] == new["name"] for new in ours] for old in theirs])
            return _Overlaps(numbers, same, same, same.sum(axis=0) > 0)
        within, meets = np.zeros((2, len(theirs), len(ours)), bool)
        roots = defaultdict[int, list[tuple[int, Part]]](list)
        for place, topic in enumerate(ours):
            for part in topic["parts"]:
                roots[part[0]].append((place, part))
        unmet = {(place, tuple(part)) for own in roots.values() for place, part in own}
        for row, topic in enumerate(theirs):
            n_within = np.zeros(len(ours))
            for old in topic["parts"]:
                for place, new in roots.get(old[0], ()):
                    n_within[place] += old[: len(new)] == new
                    if _may_meet(old, new):
                        meets[row, place] = True
                        unmet.discard((place, tuple(new)))
            within[row] = n_within == len(topic["parts"])
        return _Overlaps(numbers, within, meets, ~np.isin(np.arange(len(ours)), [place for place, _ in unmet]))


def copy_codes(source: Path, target: Path) -> None:
    """A model that is saved to another folder takes its codes along, unless there are some."""
    if (source / CODES).is_file():
        with locked(target):
            if not (target / CODES).exists():
                with replacing(target / CODES) as scratch:
                    scratch.write_bytes((source / CODES).read_bytes())


def _may_meet(one: Part, other: Part) -> bool:
    """Two parts of a fitted topic are apart only if they took different sides of the same split."""
    fork = next((place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    return fork is None or fork % 2 == 1


def _read(folder: Path) -> Saved:
    if not (path := folder / CODES).exists():
        return {"format": _FORMAT, "schemes": [], "codes": []}
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > _FORMAT:
            raise ValueError("a later release of polytopic wrote it")
        return {**saved, "schemes": list(saved["schemes"]), "codes": list(saved["codes"])}
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"{path} cannot be read, and is left as it is: {error}.") from error
