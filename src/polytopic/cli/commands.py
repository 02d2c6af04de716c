"""`fit`, `update`, `apply`, `export` and `interactions`. An option is named for the library's keyword it becomes."""

import gc
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from polytopic.cli import options as o
from polytopic.cli.console import running, show
from polytopic.cli.options import keywords_of, option
from polytopic.cli.results import (
    check_table,
    opened_topics,
    show_interactions,
    show_topics,
    suggest_embeddings,
    write_table,
)
from polytopic.cli.serving import serve
from polytopic.cli.steering import edit, effects
from polytopic.cli.validation import codebook, sample, validate

_CONNECT_SECONDS = 10

OutTable = Annotated[Path, option("FILE", "The table to write: .csv, .tsv, .parquet, .dta (Stata) or .sav (SPSS).")]

app = typer.Typer(
    help="Find the topics of your documents, or the interactions in your table.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"polytopic {version('polytopic')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
def fit(
    sources: o.Inputs,
    out: o.OutFolder,
    text: o.Text = None,
    id: o.Id = None,
    time: o.Time = None,
    period: Annotated[
        str | None, option("NAME", "Group the dates by decade, year, quarter, month, week, day, hour or minute.")
    ] = None,
    group: o.Group = None,
    cluster: o.Cluster = None,
    keep: Annotated[
        list[str] | None, option("COL", "Copy this column into documents.csv and the report. May be repeated.")
    ] = None,
    keep_texts: Annotated[
        bool, typer.Option("--keep-texts", help="Copy all the texts into --out, so that `serve` needs no input.")
    ] = False,
    topics: Annotated[
        int | None, option("K", "The number of topics. By default it is chosen from the data.", min=1)
    ] = None,
    resolution: Annotated[
        float, option("X", "Multiply the chosen number of topics by X, such as 0.5 or 2.", min=0.01, max=100)
    ] = 1.0,
    keywords: Annotated[
        Path | None, option("FILE", "Make a named topic from each line, written as `Name: word, word`.")
    ] = None,
    embeddings: Annotated[
        str | None,
        option(
            "[MODEL]",
            "Group the texts by meaning, which suits short texts and mixed languages. MODEL is a name on the Hugging "
            "Face hub, a folder or a .npy file of vectors. By default it is a small one for the texts' languages.",
        ),
    ] = None,
    stability: Annotated[
        int | None, option("N", "Refit N times, to see how reliably each topic is found.", min=1)
    ] = None,
    language: Annotated[
        str | None,
        option(
            "CODE",
            "The texts' language, such as en or de,en; or none to keep all stop words. By default it is detected.",
        ),
    ] = None,
    stop_words: Annotated[Path | None, option("FILE", "A file of more words to leave out.")] = None,
    keep_words: Annotated[Path | None, option("FILE", "A file of words and phrases that are never left out.")] = None,
    phrases: Annotated[
        bool,
        typer.Option("--phrases/--no-phrases", help='Count words that go together, such as "north korea", as one.'),
    ] = True,
    lemmas: Annotated[
        bool | None,
        typer.Option("--lemmas/--no-lemmas", help="Count the forms of a word as one. By default the language decides."),
    ] = None,
    keep_boilerplate: Annotated[
        bool, typer.Option("--keep-boilerplate", help="Count footers and other text that recurs in many documents.")
    ] = False,
    passages: Annotated[
        int | None,
        option(
            "N", "Cut texts into passages of N words; 0 turns this off. By default, long texts are cut at 300.", min=0
        ),
    ] = None,
    max_words: Annotated[int, option("N", "Keep the N most frequent words.", min=2, show_default=True)] = 10_000,
    min_documents: Annotated[
        int | None, option("N", "Leave out words that occur in fewer than N documents.", min=1)
    ] = None,
    vocab: o.Vocab = None,
    metadata: o.Metadata = None,
    date_order: o.DateOrder = None,
    skip_bad_dates: o.SkipBadDates = False,
    format: o.Format = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    columns: o.Columns = "",
    seed: o.Seed = 0,
    threads: o.Threads = None,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Read and fit large files on the Dask cluster at this address.")
    ] = None,
    force: o.Force = False,
) -> None:
    """Find the topics of INPUT, and write a report."""
    given = keywords_of(locals(), "sources", "out", "force", "stability", "scheduler", "keep_texts")
    with running(threads), ExitStack() as connection:
        from polytopic.cli.compiling import compiling_ahead

        with compiling_ahead(threads):
            from polytopic.analysis import fit_topics

            _check_out(out, force, *sources, vocab, metadata, stop_words, keep_words, keywords)
            if keep_texts and (pipes := [one for one in sources if one.is_fifo()]):
                raise ValueError(f"--keep-texts reads the input twice, which {pipes[0]} does not allow. Save it first.")
            client = connection.enter_context(_connected(scheduler)) if scheduler else None
            analysis = fit_topics(sources if len(sources) > 1 else sources[0], **given, client=client)
        if stability:
            analysis.stability(stability)
        analysis.save(out, force=force, texts=keep_texts)
    show_topics(analysis, out)
    suggest_embeddings(analysis)


@app.command()
def update(
    folder: o.Folder,
    source: o.Input,
    text: o.Text = None,
    id: o.Id = None,
    time: o.Time = None,
    group: o.Group = None,
    cluster: o.Cluster = None,
    embeddings: o.SameEmbeddings = None,
    vocab: o.Vocab = None,
    metadata: o.Metadata = None,
    date_order: o.DateOrder = None,
    skip_bad_dates: o.SkipBadDates = False,
    format: o.Format = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    columns: o.Columns = "",
    threads: o.Threads = None,
) -> None:
    """Add documents to the model in DIR, and bring all the shares up to date.

    Topics keep their numbers, names and edits. The columns of the first fit are used, unless you name others. Documents
    without times form the next period.
    """
    keywords = keywords_of(locals(), "folder", "source")
    with running(threads):
        from polytopic.analysis.api.topics import findings_of
        from polytopic.storage.folder import locked, model_path

        model_path(folder)
        _check_out(folder, True, source, vocab, metadata)
        with locked(folder):
            analysis = opened_topics(folder, "updated")
            known, examples = findings_of(analysis).numbers, findings_of(analysis).examples
            if changed := analysis.update(source, **keywords) or examples != findings_of(analysis).examples:
                analysis.save(folder, force=True)
    if changed:
        show_topics(analysis, folder, known)


@app.command()
def apply(
    folder: o.Folder,
    source: o.Input,
    out: OutTable,
    text: o.Text = None,
    id: o.Id = None,
    time: o.Time = None,
    group: o.Group = None,
    embeddings: o.SameEmbeddings = None,
    vocab: o.Vocab = None,
    metadata: o.Metadata = None,
    date_order: o.DateOrder = None,
    skip_bad_dates: o.SkipBadDates = False,
    decimal: o.Decimal = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    columns: o.Columns = "",
    threads: o.Threads = None,
) -> None:
    """Measure the topics in DIR in other documents.

    It writes each document's shares, and leaves the model unchanged. A model of interactions writes predictions.
    """
    keywords = keywords_of(locals(), "folder", "source", "out")
    with running(threads):
        from polytopic.analysis import TopicAnalysis, open_analysis

        check_table(out, folder, source, vocab, metadata)
        analysis = open_analysis(folder)
        if isinstance(analysis, TopicAnalysis):
            size = analysis.write_shares(source, out, **keywords_of(keywords, "decimal"))
        else:
            frame = analysis.apply(
                source, **keywords_of(keywords, "threads", "embeddings", "date_order", "skip_bad_dates")
            )
            write_table(frame, out)
            size = len(frame)
    show(f"Wrote {size:,} rows to {out}")


@app.command()
def export(folder: o.Folder, out: OutTable) -> None:
    """Write the table of the documents in DIR in another format.

    For Stata and SPSS, the topics' names become the labels of their variables.
    """
    with running(None):
        check_table(out, folder)
        size = opened_topics(folder, "exported").write_documents(out)
    show(f"Wrote {size:,} rows to {out}")


app.command()(serve)
app.command()(edit)
app.command()(effects)
app.command()(sample)
app.command()(validate)
app.command()(codebook)


@app.command()
def interactions(
    source: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV, xlsx, JSON Lines or Parquet.")],
    target: Annotated[str, option("COL", "The column to predict. It holds numbers, or two classes.")],
    out: o.OutFolder,
    ignore: Annotated[list[str] | None, option("COL", "Leave this column out. May be repeated.")] = None,
    categorical: o.Categorical = None,
    sweeps: Annotated[int, option("N", "The length of each of the sampler's chains.", min=50, show_default=True)] = 700,
    decimal: o.Decimal = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    columns: o.Columns = "",
    seed: o.Seed = 0,
    threads: o.Threads = None,
    force: o.Force = False,
) -> None:
    """Find which columns of TABLE act together on the column --target.

    The report shows their effects, and the error on held-out rows.
    """
    keywords = keywords_of(locals(), "source", "out", "force")
    with running(threads):
        from polytopic import fit_interactions

        _check_out(out, force, source)
        analysis = fit_interactions(source, **keywords)
        analysis.save(out, force=force)
    show_interactions(analysis, out)


@contextmanager
def _connected(scheduler: str) -> Iterator[Any]:
    """A Dask client."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise ValueError("--scheduler needs Dask: pip install 'polytopic[dask]'.") from error
    gc.enable()  # A long connection leaves cycles behind.
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"No Dask scheduler answers at {scheduler}. An address is like tcp://HOST:8786.") from error
    with client:
        try:
            yield client
        except KilledWorker as error:
            raise ValueError("Several workers died on the same task. They may need more memory.") from error
        except CancelledError as error:
            raise ValueError(f"The connection to the scheduler at {scheduler} was lost.") from error


def _check_out(folder: Path, force: bool, *inputs: Path | None) -> None:
    """Before the work, not after it."""
    from polytopic.io.labelled import ENDINGS
    from polytopic.storage.folder import OUTPUTS, check_apart, check_free

    if folder.suffix.lower() in ENDINGS and not folder.is_dir():
        raise ValueError(f"Here --out names a folder. `polytopic export FOLDER --out {folder}` then writes that file.")
    check_apart([folder / name for name in OUTPUTS], inputs)
    check_free(folder, force)
