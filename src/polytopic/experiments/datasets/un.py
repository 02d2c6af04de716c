"""The UN General Debate corpus (Jankin, Baturo and Dasandi; doi:10.7910/DVN/0TJX8Y)."""

from pathlib import Path
from typing import Any

import pandas as pd
from country_converter.country_converter import COUNTRY_DATA_FILE

from polytopic.experiments.archives import read_members
from polytopic.experiments.corpora import Corpus
from polytopic.experiments.datasets.speeches import prepare_speeches

_SPEECHES = "data/UNGDC_1946-2022/TXT/*/[A-Z]*_*_????.txt"
# Former states and the European Union, which the table of countries lacks.
_OTHER_CONTINENTS = dict.fromkeys(["CSK", "CZK", "DDR", "EU", "YUG"], "Europe") | {"YMD": "Asia"}


def passages(archive: Path, **settings: Any) -> Corpus:
    """The speeches by year, and grouped by the speaker's continent."""
    countries = pd.read_csv(COUNTRY_DATA_FILE, sep="\t")  # The package's own reader fails under pandas 3.
    continents = dict(zip(countries.ISO3, countries.continent, strict=True)) | _OTHER_CONTINENTS
    speeches = []
    for name, content in sorted(read_members(archive, _SPEECHES)):
        country, *_, year = Path(name).stem.split("_")
        speeches.append((content.decode("utf-8-sig"), int(year), continents[country]))
    return prepare_speeches(pd.DataFrame(speeches, columns=["text", "year", "group"]), **settings)
