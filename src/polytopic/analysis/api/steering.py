"""What a user does with topics after the first fit: edit them, test what they show, and draw them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from polytopic._messages.options import option
from polytopic._runtime.lazy import pd
from polytopic.analysis.browsing.collection import Collection
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.covariates import as_level, covariates
from polytopic.analysis.inference.effects import topic_effects
from polytopic.analysis.inference.stability import with_stability
from polytopic.analysis.state import State
from polytopic.analysis.steps.recording import with_call
from polytopic.analysis.steps.requests import undone, with_edits
from polytopic.io.documents import Reading

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Topic = int | str


class Steering:
    """The methods of `TopicAnalysis` that edit, test and draw its topics."""

    _findings: Conclusions
    _collection: Collection

    @property
    def _state(self) -> State:
        return self._findings.state

    def rename(self, names: Mapping[Any, str | None]) -> None:
        """Name some topics.

        Parameters
        ----------
        names : dict of int or str to str or None
            The new name of each topic, as in `{3: "Climate"}`. None or "" restores its automatic label.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2)
        >>> found.rename({0: "Fruit"})
        >>> found.names
        {0: 'Fruit'}
        """
        self.edit(names=names)

    def describe(self, descriptions: Mapping[Any, str | None]) -> None:
        """Say what some topics are about, for the report, the codebook and those who code documents.

        Parameters
        ----------
        descriptions : dict of int or str to str or None
            The new description of each topic. None or "" removes it.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2)
        >>> found.describe({0: "Fruit of any kind, but no vegetables"})
        >>> found.descriptions
        {0: 'Fruit of any kind, but no vegetables'}
        """
        self.edit(descriptions=descriptions)

    def add_keywords(self, keywords: Mapping[Any, Any]) -> None:
        """Give words to a topic, or grow a new topic from them, without fitting again.

        Every use of a keyword then counts for its topic. A new topic also takes over the words that go with its
        keywords, and is added at the end. Only the model's `words` can be keywords.

        Parameters
        ----------
        keywords : dict of int or str to sequence of str
            The words for each topic, as in `{3: ["carbon"], "Space": ["nasa", "moon"]}`. A name that no topic has makes
            a new one.
        """
        self.edit(keywords=keywords)

    def merge(self, topics: Iterable[Topic]) -> None:
        """Merge several topics into one.

        The new topic has the lowest of their numbers, the sum of their shares, and all their names and descriptions.
        Two names become "Climate + Energy".

        Parameters
        ----------
        topics : sequence of int or str
            The numbers or names of the topics.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports", "cats dogs mice"] * 5, topics=3)
        >>> found.merge([0, 1])
        >>> found.topics.topic.tolist()
        [0, 2]
        """
        self.edit(merges=[self._findings.numbers_of(topics, successors=True)])

    def split(self, topic: Topic, parts: int = 2) -> None:
        """Split a topic into finer ones.

        The largest part keeps the topic's number and name, and the others are added at the end.

        Parameters
        ----------
        topic : int or str
            The number or name of the topic.
        parts : int, default=2
            The number of parts.
        """
        self.edit(splits={self._findings.number_of(topic): parts})

    def drop(self, topics: Topic | Iterable[Topic]) -> None:
        """Remove some topics, and rescale each document's other shares to sum to 1.

        Parameters
        ----------
        topics : int, str or sequence of int or str
            The numbers or names of the topics.
        """
        self.edit(drops=topics)

    def edit(
        self,
        *,
        names: Mapping[Any, str | None] | None = None,
        descriptions: Mapping[Any, str | None] | None = None,
        merges: Iterable[Iterable[Topic]] = (),
        splits: Mapping[Any, int] | None = None,
        keywords: Mapping[Any, Any] | None = None,
        drops: Topic | Iterable[Topic] = (),
    ) -> None:
        """Make several edits together, in the order of the parameters.

        If one of them is invalid, none is made. A single `undo` reverses them all.

        Parameters
        ----------
        names : dict, optional
            New names, as in `rename`.
        descriptions : dict, optional
            New descriptions, as in `describe`.
        merges : sequence of sequences of int or str, default=()
            Groups of topics to merge.
        splits : dict of int or str to int, optional
            Topics to split, each with its number of parts.
        keywords : dict, optional
            Words for topics, as in `add_keywords`.
        drops : sequence of int or str, default=()
            Topics to remove.
        """
        state = with_edits(self._state, names, descriptions, merges, splits, keywords, drops)
        self._become(self._collection.texts.with_excerpts(state) if splits or keywords else state)

    def undo(self) -> None:
        """Reverse the last edit. Call it again to reverse earlier ones."""
        self._become(undone(self._state))

    def effects(
        self,
        by: str,
        data: Any = None,
        controls: Sequence[str] | None = None,
        cluster: str | bool | None = None,
        *,
        baseline: Any = None,
        categorical: Sequence[str] = (),
        decimal: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        columns: Sequence[str] = (),
    ) -> pd.DataFrame:
        """Test how each topic's share depends on a column, by a linear regression over the documents.

        Parameters
        ----------
        by : str
            The column whose effect you want. It can hold categories or numbers.
        data : DataFrame or path-like, optional
            A table with a row for each document, matched by id if it has the ids, and otherwise by order. Without it,
            you can use the analysis's time, group and kept columns.
        controls : sequence of str, optional
            The columns to hold constant. By default that is the analysis's time; or its group, if `by` is the time.
            An empty list gives the raw difference.
        cluster : str or False, optional
            The column whose documents are not independent, such as the speaker. By default it is the one given to
            `fit_topics`, or else the one that `by` is found to belong to. False says that there is none.
        baseline : str or number, optional
            The category of `by` that the others are compared with. By default it is the largest.
        categorical : sequence of str, default=()
            Columns whose numbers stand for categories.
        decimal : {".", ","}, optional
            The decimal mark in `data`. It is needed only if numbers such as 1,234 are ambiguous.
        format, encoding, sheet : str, optional
            How to read `data` if it is a file, as in `fit_topics`.
        columns : sequence of str, default=()
            The column names of a file that has no header.

        Returns
        -------
        DataFrame
            A row for each `topic` and `term`. It has the `estimate` of the change in share, the `low` and `high` ends
            of its 95% interval, the p-value `p`, and `q`, which is `p` adjusted for the false-discovery rate over the
            whole table. A term with too few units has only its estimate. `attrs` names the `baseline`, the `unit` and
            the `controls`.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, group=["farm", "sea"] * 5, topics=2)
        >>> found.effects("group").term.tolist()
        ['group: sea', 'group: sea']
        """
        held, categorical = ([one] if isinstance(one, str) else list(one or ()) for one in (controls, categorical))
        clusters = [] if cluster is None or isinstance(cluster, bool) else [cluster]
        if not all(isinstance(name, str) for name in [by, *held, *clusters]):
            raise ValueError("by, controls and cluster take the names of columns. Give their values in data=.")
        if decimal not in (None, ".", ","):
            raise ValueError(f"{option('decimal')} is a point or a comma, not {decimal!r}.")
        findings, held = self._findings, list(dict.fromkeys(held))
        if data is None:  # The analysis has only hashes of its units, and `topic_effects` takes those.
            clusters = [name for name in clusters if name not in findings.unit_columns]
        categorical += [name for name in clusters if name not in [by, *held]] + [by] * (baseline is not None)
        data = data.to_frame() if isinstance(data, pd.Series) else data
        reading = Reading(format=format, encoding=encoding, sheet=sheet, columns=columns)
        names = list(dict.fromkeys([by, *held, *clusters]))
        frame, units = covariates(findings, data, names, categorical, decimal, reading)
        baseline = as_level(baseline, frame[by])
        return topic_effects(findings, frame, units, by, None if controls is None else held, cluster, baseline)

    def stability(self, refits: int = 5) -> pd.Series:
        """Measure how reliably each topic is found again in samples of the documents.

        Afterwards, `topics` and the report also show the result.

        Parameters
        ----------
        refits : int, default=5
            The number of extra fits. Each uses its own seed and a random 70% of the documents.

        Returns
        -------
        Series
            Each topic's mean similarity to the nearest topic of a refit, from 0 to 1, indexed by topic number.
        """
        self._become(with_call(with_stability(self._findings, refits), "stability", refits=int(refits)))
        return pd.Series(self._findings.stability, pd.Index(self._findings.numbers, name="topic"), name="stability")

    def plot_topics(self, topics: Topic | Iterable[Topic] | None = None) -> Figure:
        """Draw a bar chart of the topics' shares, with their names and words.

        Parameters
        ----------
        topics : int, str or sequence of int or str, optional
            The numbers or names of the topics to draw. By default they are the 25 largest.

        Returns
        -------
        matplotlib.figure.Figure
            The chart.
        """
        from polytopic.analysis.output import plots

        return plots.plot_topics(self._findings, self._places(topics))

    def plot_trends(self, topics: Topic | Iterable[Topic] | None = None) -> Figure:
        """Draw each topic's share over time, with its 95% interval.

        Parameters
        ----------
        topics : int, str or sequence of int or str, optional
            The numbers or names of the topics to draw. By default they are the six largest.

        Returns
        -------
        matplotlib.figure.Figure
            The chart, with a panel for each topic.
        """
        from polytopic.analysis.output import plots

        return plots.plot_trends(self._findings, self._places(topics))

    def plot_effects(self, effects: pd.DataFrame, topics: Topic | Iterable[Topic] | None = None) -> Figure:
        """Draw each topic's estimated effect, with its 95% interval.

        Parameters
        ----------
        effects : DataFrame
            The result of `effects`, or some of its rows.
        topics : int, str or sequence of int or str, optional
            The numbers or names of the topics to draw. By default they are the 25 with the largest absolute estimates.

        Returns
        -------
        matplotlib.figure.Figure
            The chart, with a panel for each term.
        """
        from polytopic.analysis.output import plots

        if not {"topic", "term", "estimate", "low", "high", "q"} <= set(getattr(effects, "columns", ())):
            raise ValueError("plot_effects takes the table that effects() returned.")
        self._findings.numbers_of(effects.topic.unique())  # An edit may since have taken one away.
        return plots.plot_effects(self._findings, effects, self._places(topics))

    def _places(self, topics: Any) -> list[int] | None:
        if topics is None:
            return None
        if not (numbers := self._findings.numbers_of(topics)):
            raise ValueError("No topic was given, so there is nothing to draw.")
        return list(map(self._findings.numbers.index, numbers))

    def _become(self, state: State) -> None:
        self._findings = self._findings.after(state)
        for name in ("model", "vectorizer"):
            vars(self).pop(name, None)
