"""`edit` and `effects`: the commands that follow a first fit."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from polytopic._messages.progress import notes
from polytopic.cli import options as o
from polytopic.cli.console import running, show
from polytopic.cli.options import keywords_of, option
from polytopic.cli.results import check_table, opened_topics, show_topics, write_table


def edit(
    folder: o.Folder,
    name: Annotated[list[str] | None, option("N=NAME", "Name a topic, as in 3=Climate. 3= removes its name.")] = None,
    describe: Annotated[list[str] | None, option("N=TEXT", "Say what a topic is about. 3= removes that.")] = None,
    merge: Annotated[list[str] | None, option("N,N…", "Merge these topics into one, as in 4,7.")] = None,
    split: Annotated[
        list[str] | None, option("N[=PARTS]", "Split a topic in two, or into PARTS parts, as in 9 or 9=3.")
    ] = None,
    keywords: Annotated[
        list[str] | None,
        option(
            "N=WORD,…", "Give words to a topic, as in 3=carbon; or grow a new one from them, as in Space=nasa,moon."
        ),
    ] = None,
    drop: Annotated[list[str] | None, option("N[,N…]", "Remove these topics.")] = None,
    source: Annotated[Path | None, option("FILE", "Make the edits in an edits.json from the report.", "--from")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Reverse the last edit command.")] = False,
    threads: o.Threads = None,
) -> None:
    """Name, describe, merge, split or drop the topics in DIR, or add keywords.

    Options may be repeated, and are applied in the order below. If one is invalid, nothing changes.
    """
    if undo == bool(name or describe or merge or split or keywords or drop or source):
        raise ValueError(
            "Give --name, --describe, --merge, --split, --keywords, --drop or --from; or else --undo alone."
        )
    names, descriptions = dict(_pairs(name, "--name 3=Climate")), dict(_pairs(describe, "--describe '3=On warming'"))
    splits: dict[str, Any] = dict(one.split("=", 1) if "=" in one else [one, "2"] for one in _separated(split))
    splits = {topic: int(parts) if parts.isdecimal() else parts for topic, parts in splits.items()}
    words: dict[str, str] = {}
    for topic, listed in _pairs(keywords, "--keywords Space=nasa,moon", str.rpartition):
        words[topic] = f"{words[topic]},{listed}" if topic in words else listed
    with running(threads):
        from polytopic.analysis.api.topics import findings_of
        from polytopic.analysis.steps.edit_files import EditFile, read_edits
        from polytopic.storage.folder import locked, model_path

        model_path(folder)
        with locked(folder):
            analysis = opened_topics(folder, "edited")
            known = findings_of(analysis).numbers
            file = read_edits(source, findings_of(analysis)) if source else EditFile()
            edits: dict[str, Any] = {"names": file.names | names, "descriptions": file.descriptions | descriptions}
            edits |= {"merges": file.merges + [one.split(",") for one in merge or ()], "splits": splits}
            edits |= {"keywords": words, "drops": _separated(drop)}
            if undo:
                analysis.undo()
            elif any(edits.values()):
                analysis.edit(**edits)
            else:
                notes.info(f"The model has every edit of {source} already.")
            analysis._become(file.noted_in(findings_of(analysis).state))
            analysis.save(folder, force=True)
    show_topics(analysis, folder, None if undo else known)


def effects(
    folder: o.Folder,
    by: Annotated[str, option("COL", "The column to test. It can hold categories or numbers.")],
    table: Annotated[
        Path | None,
        typer.Argument(metavar="[TABLE]", help="More columns, matched to the documents by id or else by order."),
    ] = None,
    control: Annotated[
        list[str] | None,
        option("COL", "Hold this column constant. May be repeated. By default it is the time; none holds nothing."),
    ] = None,
    cluster: o.Cluster = None,
    baseline: Annotated[
        str | None, option("VALUE", "The category to compare the others with. By default the largest.")
    ] = None,
    categorical: o.Categorical = None,
    out: Annotated[Path | None, option("FILE", "The table to write: .csv, .tsv, .parquet, .dta or .sav.")] = None,
    decimal: o.Decimal = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    columns: o.Columns = "",
    threads: o.Threads = None,
) -> None:
    """Test how the shares of the topics in DIR depend on a column.

    Without TABLE, you can use the model's time, group and kept columns.
    """
    given = keywords_of(locals(), "folder", "by", "table", "control", "out", "threads")
    with running(threads):
        if out:
            check_table(out, folder, table)
        analysis = opened_topics(folder, "compared")
        found = analysis.effects(by, table, [] if control == ["none"] else control or None, **given)
        named = found.assign(name=found.topic.map(analysis.topics.set_index("topic")["name"]))
        if out:
            write_table(named, out)
    for term, rows in sorted(named.groupby("term", sort=False), key=lambda pair: -pair[1].p.count()):
        show(_heading(str(term), found.attrs))
        show(f"Estimates are in percentage points, from {found.attrs['documents']:,} documents.")
        show(f"topic  {'estimate':>9}  {'95% interval':^22}  {'p':>7}  {'q':>7}  name")
        show(*map(_line, rows.sort_values("estimate", ascending=False).itertuples()), "")
    if out:
        show(f"Wrote {len(found):,} rows to {out}")


def _pairs(
    values: list[str] | None, example: str, cut: Callable[[str, str], tuple[str, str, str]] = str.partition
) -> list[tuple[str, str]]:
    """Each value's topic, and what follows its `=`."""
    if wrong := [one for one in values or () if "=" not in one]:
        raise ValueError(f"{wrong[0]!r} lacks its topic, or an equals sign. Write it as in {example}.")
    return [cut(one, "=")[::2] for one in values or ()]


def _separated(values: list[str] | None) -> list[str]:
    return [one for value in values or () for one in value.split(",")]


def _heading(term: str, about: Mapping[Any, Any]) -> str:
    by, baseline = about["by"], about["baseline"]
    if baseline is None:
        return f"How each topic's share changes when {by} rises by 1"
    return f"How each topic's share differs when {by} is {term.removeprefix(f'{by}: ')} instead of {baseline}"


def _line(row: Any) -> str:
    estimate, low, high = (f"{100 * value:+9.3g}" for value in (row.estimate, row.low, row.high))
    if math.isnan(row.p):
        return f"{row.topic:5}  {estimate}  {'not tested':^22}  {'':7}  {'':7}  {row.name}"
    return f"{row.topic:5}  {estimate}  {low} to {high.strip():9}  {row.p:7.2g}  {row.q:7.2g}  {row.name}"
