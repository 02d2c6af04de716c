"""The options that the commands share."""

import os
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def option(metavar: str, text: str, *names: str, **settings: Any) -> Any:
    return Option(*names, metavar=metavar, help=text, show_default=settings.pop("show_default", False), **settings)


def keywords_of(given: dict[str, Any], *others: str) -> dict[str, Any]:
    """The options that were given, but for the `others`, as the library takes them."""
    keywords = {name: value for name, value in given.items() if value is not None and name not in others}
    if keywords.get("cluster") == "none":
        keywords["cluster"] = False
    if keywords.get("embeddings") == "":
        keywords["embeddings"] = True
    if isinstance(columns := keywords["columns"], str):
        keywords["columns"] = columns.split(",") if columns else []
    return keywords


def with_optional_values(arguments: Sequence[str]) -> list[str]:
    """Typer has no option whose value may be left out. A file that follows is the input, unless it holds vectors."""

    def is_value(word: str) -> bool:
        return not word.startswith("-") and (word.lower().endswith(".npy") or not os.path.isfile(word))

    pairs = pairwise([*arguments, "-"])
    return [word + "=" * (word == "--embeddings" and not is_value(after)) for word, after in pairs]


_TABLES = "CSV, Excel, JSON, Parquet, Stata, SPSS, R"
_OTHERS = (
    "an export of papers, mail, transcripts, chats or news, a folder or archive of these or of documents, "
    "or a file of counts"
)

Input = Annotated[
    Path,
    Argument(metavar="INPUT", help=f"A table ({_TABLES}), {_OTHERS}."),
]
Inputs = Annotated[
    list[Path],
    Argument(
        metavar="INPUT…",
        help=f"Tables ({_TABLES}), {_OTHERS}.",
    ),
]
Folder = Annotated[Path, Argument(metavar="DIR", help="The folder of results that an earlier fit wrote.")]
Sources = Annotated[
    list[Path] | None,
    option("PATH", "Where the documents that were fitted are now, if they have moved. May be repeated.", "--input"),
]
OutFolder = Annotated[Path, option("DIR", "The folder to write the model, the report and the tables to.")]

Text = Annotated[str | None, option("COL", "The column of texts. By default the one that holds the most words.")]
Id = Annotated[str | None, option("COL", "The column of ids. By default `id`, or else the documents' numbers.")]
Time = Annotated[str | None, option("COL", "A column of dates or years, to follow the topics over time.")]
Group = Annotated[str | None, option("COL", "A column of categories, to compare the topics across them.")]
Cluster = Annotated[
    str | None,
    option(
        "COL",
        "Documents with the same value here, such as one speaker's, are not independent. "
        "By default it is found; none says that there is none.",
    ),
]
SameEmbeddings = Annotated[
    str | None, option("PATH", "The folder of the fit's embedding model, or a .npy file of these documents' vectors.")
]
Vocab = Annotated[
    Path | None,
    option("FILE", "One word on each line: the columns of a file of counts, or the only words to count in texts."),
]
Metadata = Annotated[
    Path | None, option("FILE", "A table that gives the ids, times and groups of a folder or a file of counts.")
]
DateOrder = Annotated[str | None, option("dmy|mdy|ymd", "How to read dates such as 03/04/2021.")]
SkipBadDates = Annotated[
    bool, Option("--skip-bad-dates", help="Treat an unreadable date as missing, instead of stopping.")
]
Categorical = Annotated[list[str] | None, option("COL", "Treat this column's numbers as categories. May be repeated.")]
Decimal = Annotated[str | None, option(".|,", "The decimal mark, if numbers such as 1,234 are ambiguous.")]

Format = Annotated[
    str | None,
    option(
        "NAME",
        "The format of the input, or of the files in it: csv, tsv, xlsx, jsonl, parquet, stata, spss, rdata, ris, "
        "pubmed, wos, bibtex, mbox, vtt, srt, whatsapp, lines, folder, zip, tar, uci, ldac, mtx or npz. "
        "By default it is detected.",
    ),
]
Encoding = Annotated[str | None, option("NAME", "The input's encoding, such as cp1252. By default it is detected.")]
Sheet = Annotated[str | None, option("NAME", "The sheet to read from a workbook, or the data frame from an R file.")]
Columns = Annotated[str, option("A,B,…", "Names for the columns of a table without a header.")]

Seed = Annotated[
    int, option("N", "The random seed. The same seed gives the same result.", min=0, max=2**32 - 1, show_default=True)
]
Threads = Annotated[
    int | None, option("N", "The number of threads. By default all the cores are used.", min=1, max=1024)
]
Force = Annotated[bool, Option("--force", help="Overwrite an existing model in --out.")]
