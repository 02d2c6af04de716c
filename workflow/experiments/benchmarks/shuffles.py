"""The tests of differences, on real texts whose labels were drawn by lot."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from polytopic.analysis import TopicAnalysis
from polytopic.analysis.api.topics import findings_of
from polytopic.analysis.inference.regression import FALSE_DISCOVERIES
from polytopic.analysis.steps.reading import for_first
from polytopic.io.documents import Reading, read_documents

Figures = dict[str, float]

_CONTROLS = ["size", "funding", "poverty", "rural", "staff"]


def with_parties(found: TopicAnalysis, table: pd.DataFrame, shares: np.ndarray | None = None) -> TopicAnalysis:
    """As if it had been fitted with the `table`, and its column `party` as the group. A fit never sees the labels."""
    state, read = findings_of(found).state, read_documents(table.assign(text=""), for_first(Reading(group="party")))
    batches = [
        batch.changed(
            groups=np.array(read.groups[own], dtype=object),
            units={name: hashes[own] for name, hashes in read.units.items() if name != "year"},
            shares=batch.shares if shares is None else shares[own],
        )
        for own, batch in state.corpus.slices()
    ]
    settings = replace(state.settings, grouped=True, columns=state.settings.columns | {"group": "party"})
    return TopicAnalysis(replace(state, settings=settings, corpus=state.corpus.of(batches)))


def lots(table: pd.DataFrame, chances: list[float], n_runs: int, n_lone: int = 0) -> Iterator[pd.DataFrame]:
    """The table, with a random party for each `speaker`; and with `n_lone` parties of one speech each."""
    (speakers, names), rng = pd.factorize(table.speaker), np.random.default_rng(0)
    seats = np.searchsorted(np.cumsum(chances), (np.arange(len(names)) + 0.5) / len(names))
    for _ in range(n_runs):
        parties = rng.permutation(seats)[speakers] + n_lone
        parties[rng.choice(len(table), n_lone, replace=False)] = np.arange(n_lone)
        yield table.assign(party=[f"party {number}" for number in parties])


def false_findings(found: TopicAnalysis, tables: Iterator[pd.DataFrame]) -> Figures:
    runs = []
    for one in (with_parties(found, table) for table in tables):
        in_effects = (one.effects("party").q < FALSE_DISCOVERIES).any()
        runs.append([findings_of(one).group_differences.is_clear.any(), in_effects])
    return dict(zip(["false_in_report", "false_in_effects"], np.mean(runs, axis=0).tolist(), strict=True))


def planted_point(found: TopicAnalysis, tables: Iterator[pd.DataFrame]) -> Figures:
    """Each run moves one point of one party's shares to one topic, and the runs take the topics in turn."""
    shares, runs = found.shares.to_numpy(), []
    by_size = np.argsort(np.nanmean(shares, axis=0))
    smallest = by_size[: -(-len(by_size) // 5)]
    for run, table in enumerate(tables):
        topic, added = by_size[run % len(by_size)], np.float32(0.01) * (table.party == "party 0").to_numpy()
        planted = shares * (1 - added / (1 - shares[:, topic]))[:, np.newaxis]
        planted[:, topic] = shares[:, topic] + added
        one = with_parties(found, table, planted)
        effect = one.effects("party").iloc[topic]
        is_clear, is_small = findings_of(one).group_differences.is_clear[0, topic], topic in smallest
        runs.append([is_clear, effect.q < FALSE_DISCOVERIES, effect.p < 0.05, is_small])
    in_report, in_effects, alone, is_small = np.transpose(runs)
    found_in = {"report": in_report, "effects": in_effects, "small_topics": in_effects[is_small], "one_test": alone}
    return {f"found_in_{name}": float(own.mean()) for name, own in found_in.items()}


def coverage(found: TopicAnalysis, speakers: pd.Series, n_units: int, n_runs: int) -> Figures:
    """Some speakers stand for schools. One of each pair is treated, to no effect. No unit is named to `effects`.

    Ten schools cannot have both the pairs and five controls of their own, so they have two of those.
    """
    (codes, names), rng = pd.factorize(speakers), np.random.default_rng(0)
    own = _CONTROLS[: n_units // 4]
    designs = {
        "coverage_with_pairs": ["pair"],
        "coverage_with_controls": _CONTROLS,
        "coverage_with_both": ["pair", *own],
    }
    runs = []
    for _ in range(n_runs):
        places, chosen = np.arange(n_units), rng.choice(len(names), n_units, replace=False)
        schools = pd.DataFrame(rng.normal(size=(n_units, len(_CONTROLS))), chosen, _CONTROLS)
        schools = schools.assign(school=names[chosen], pair=[f"pair {place // 2}" for place in places])
        table = schools.assign(treated=places % 2).reindex(codes).reset_index(drop=True)
        effects = (found.effects("treated", table, controls) for controls in designs.values())
        runs.append([np.mean((one.low <= 0) & (one.high >= 0)) for one in effects])
    return dict(zip(designs, np.mean(runs, axis=0).tolist(), strict=True))
