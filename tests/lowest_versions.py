"""One fit through the command, and one mistake. `make test-lowest` runs this with the oldest dependencies."""

import random
import tempfile
from pathlib import Path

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
