"""The UN General Debate corpus (Jankin, Baturo and Dasandi; doi:10.7910/DVN/0TJX8Y)."""

from pathlib import Path
from typing import Any

import pandas as pd
from country_converter.country_converter import COUNTRY_DATA_FILE

from experiments.archives import read_members
from experiments.corpora import Corpus
from experiments.datasets.preparation import prepare_as_the_command
from experiments.datasets.speeches import name_and_affiliation, prepare_speeches
from polytopic.io.files import as_utf8

_SPEECHES = "data/UNGDC_1946-2022/TXT/*/[A-Z]*_*_????.txt"
# Former states and the European Union, which the table of countries lacks.
_NOT_IN_THE_TABLE = {
    "CSK": "Czechoslovakia (Europe)",
    "CZK": "Czechoslovakia (Europe)",
    "DDR": "East Germany (Europe)",
    "EU": "European Union (Europe)",
    "YMD": "South Yemen (Asia)",
    "YUG": "Yugoslavia (Europe)",
}


def passages(archive: Path, **settings: Any) -> Corpus:
    """The speeches by year, and grouped by the speaker's continent."""
    speeches = read_speeches(archive)
    return prepare_speeches(speeches.assign(group=[name_and_affiliation(one)[1] for one in speeches.group]), **settings)


def countries(archive: Path, **settings: Any) -> Corpus:
    """The same, grouped by country."""
    return prepare_speeches(read_speeches(archive), **settings)


def as_the_command(archive: Path, *, first_year: int, **rules: Any) -> Corpus:
    speeches = read_speeches(archive)
    return prepare_as_the_command(speeches.text[speeches.year >= first_year].tolist(), **rules)


def read_speeches(archive: Path) -> pd.DataFrame:
    """A row for each speech: its `text`, its `year`, and its country with the continent as `group`."""
    table = pd.read_csv(COUNTRY_DATA_FILE, sep="\t")  # The package's own reader fails under pandas 3.
    names = dict(zip(table.ISO3, table.name_short + " (" + table.continent + ")", strict=True)) | _NOT_IN_THE_TABLE
    speeches = []
    for name, content in sorted(read_members(archive, _SPEECHES)):
        country, *_, year = Path(name).stem.split("_")
        speeches.append((as_utf8(content, name, "utf-8").decode(), int(year), names[country]))
    return pd.DataFrame(speeches, columns=["text", "year", "group"])
