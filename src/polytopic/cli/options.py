"""The options that the commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def option(metavar: str, text: str, *names: str, **settings: Any) -> Any:
    return Option(*names, metavar=metavar, help=text, show_default=settings.pop("show_default", False), **settings)


Input = Annotated[
    Path,
    Argument(metavar="INPUT", help="CSV, TSV, xlsx, JSON Lines, Parquet, a folder of documents, or a file of counts."),
]
Folder = Annotated[Path, Argument(metavar="DIR", help="The folder that holds the model.")]
OutFolder = Annotated[Path, option("DIR", "The folder for the model, the report and the tables.")]

Text = Annotated[str | None, option("COL", "The column of texts. By default the one that holds the most words.")]
Id = Annotated[str | None, option("COL", "The column of ids. By default `id`, or else the documents' numbers.")]
Time = Annotated[str | None, option("COL", "The column of dates or years: follow the topics over time.")]
Group = Annotated[str | None, option("COL", "The column of groups: compare the topics across them.")]
Vocab = Annotated[Path | None, option("FILE", "The words of a file of counts, one a line. For texts: use only these.")]
Metadata = Annotated[Path | None, option("FILE", "A table of ids, times and groups for counts or a folder.")]
DateOrder = Annotated[str | None, option("dmy|mdy|ymd", "How to read dates such as 03/04/2021.")]
SkipBadDates = Annotated[bool, Option("--skip-bad-dates", help="Leave documents whose date is unreadable undated.")]
Categorical = Annotated[list[str] | None, option("COL", "Its numbers are categories. May be repeated.")]
Decimal = Annotated[str | None, option(".|,", "The decimal mark, where a number such as 1,234 leaves it open.")]

Format = Annotated[str | None, option("NAME", "csv, tsv, xlsx, jsonl, parquet, lines, uci, ldac, mtx or npz.")]
Encoding = Annotated[str | None, option("NAME", "The text's encoding, such as cp1252. By default it is guessed.")]
Sheet = Annotated[str | None, option("NAME", "The sheet of a workbook.")]
Columns = Annotated[str, option("A,B,…", "Names for the columns of a table without a header.")]

Seed = Annotated[int, option("N", "The same seed gives the same result.", min=0, max=2**32 - 1, show_default=True)]
Threads = Annotated[int | None, option("N", "By default, all the cores.", min=1, max=1024)]
Force = Annotated[bool, Option("--force", "--overwrite", help="Overwrite the model in the folder.")]
