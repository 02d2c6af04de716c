"""One fit, one mistake and the workbench. `make test-lowest` runs this with the oldest dependencies."""

import random
import tempfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from polytopic import open_analysis
from polytopic.cli import main

rng, subjects = random.Random(0), ("farm", "ship", "bank")
texts = [" ".join(subject + rng.choice("abcdefghijklmnop") for _ in range(30)) for subject in subjects * 40]
with tempfile.TemporaryDirectory() as folder:
    table, out = Path(folder, "texts.csv"), Path(folder, "topics")
    table.write_text("text,year\n" + "".join(f"{text},{2000 + row % 4}\n" for row, text in enumerate(texts)))
    assert main(["fit", str(table), "--out", str(out), "--time", "year"]) == 0
    assert len(open_analysis(out).topics) == len(subjects)
    assert main(["fit", "--no-such-option"]) == 2
    with open_analysis(out).serve(block=False) as workbench:
        link = urlsplit(workbench.url)
        (connection := HTTPConnection(link.netloc)).request("GET", f"/?{link.query}")
        assert b"farm" in connection.getresponse().read()
