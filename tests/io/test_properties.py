"""Seeded random input: what is valid comes back whole, and anything else gives a result or a `ValueError`."""

import csv
import gzip
import io
import json
import os
from random import Random

import docx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from polytopic.io import files
from polytopic.io.dates import read_periods
from polytopic.io.documents import ROLES, Reading, as_table, read_documents
from polytopic.io.numbers import read_numbers
from polytopic.io.table import Table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TRIALS = int(os.getenv("POLYTOPIC_TRIALS", "60"))
PIECES = ["word", "naïve", "книга", "😀", ",", ";", "\t", "|", '"', "\n", "'", "NA", "007", "=", "\\", " "]


def cells_of(batch):
    return {role: list(cells) for role in ROLES[:4] if len(cells := getattr(batch, f"{role}s"))}


def trials():
    return map(Random, range(TRIALS))


def jumble(random, pieces, most):
    return "".join(random.choices(pieces, k=random.randrange(most)))


def test_any_cells_come_back_from_any_dialect_in_blocks_of_any_size(tmp_path, monkeypatch):
    for random in trials():
        monkeypatch.setattr(files, "BLOCK_BYTES", random.choice([100, 300, 10**6]))
        rows = [[f"d{n}", "x" + jumble(random, PIECES, 12)] for n in range(random.randint(1, 40))]
        quoting, ending = random.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), random.choice(["\n", "\r\n"])
        writer = csv.writer(
            out := io.StringIO(), delimiter=random.choice(",;\t|"), quoting=quoting, lineterminator=ending
        )
        writer.writerows([["id", "text"], *rows])
        (path := tmp_path / "a.csv").write_bytes(out.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"])))
        cells = cells_of(read_documents(path, Reading()))
        assert list(map(list, zip(cells["id"], cells["text"], strict=True))) == rows


def test_flawed_rows_read_or_fail_as_in_the_standard_library_in_blocks_of_any_size(tmp_path, monkeypatch):
    flaws = [
        "",
        " ",
        ",,",
        "id,n,text",
        "9,1",
        "9,1,a,b",
        "9,1,a,",
        '9,1,5" disk',
        '9,1,"open',
        '9,1,"a"b',
        '9, 1, "a,b"',
    ]
    for random in trials():
        monkeypatch.setattr(files, "BLOCK_BYTES", random.choice([60, 200, 10**6]))
        lines = ["id,n,text", *(f'{n},{n},"text, ""{n}""\nmore"' for n in range(15))]
        for _ in range(random.randrange(4)):
            lines.insert(random.randint(3, len(lines)), random.choice([*flaws, "9,1," + jumble(random, PIECES, 5)]))
        (path := tmp_path / "a.csv").write_text(content := "\n".join(lines) + "\n", encoding="utf-8")
        reader, line, expected = csv.reader(io.StringIO(content), strict=True, skipinitialspace=True), 1, []
        try:
            for row in reader:
                if "".join(row).strip() and row != ["id", "n", "text"]:
                    if len(row) < 3 or "".join(row[3:]).strip():
                        raise csv.Error
                    expected.append((line, *row[:3]))
                line = reader.line_num + 1
        except csv.Error:
            with pytest.raises(ValueError, match=f"a.csv, line {line}: "):
                as_table(path, Reading(), [])
        else:
            table = as_table(path, Reading(), [])
            assert list(zip(table.lines, *table.columns.values(), strict=True)) == expected


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


FRAME = pd.DataFrame({"id": ["a", "b", "c"], "text": ['Un café, "noir"', "two\nlines", "the third"]})
SAMPLES = {
    "a.csv": FRAME.to_csv().encode(),
    "a.tsv": FRAME.to_csv(sep="\t").encode("utf-16"),
    "a.csv.gz": gzip.compress(FRAME.to_csv().encode(), mtime=0),
    "a.txt": FRAME.to_csv(sep="\t").encode(),
    "a.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "a.json": FRAME.to_json(indent=1).encode(),
    "a.xlsx": saved(FRAME.to_excel),
    "a.parquet": saved(pl.DataFrame(FRAME.to_dict("list")).write_parquet),
    "a.docx": saved(docx.Document().save),
    "a.eml": b"Subject: =?utf-8?q?caf=C3=A9?=\nDate: 3 Apr 2001 10:00 -0800\nContent-Type: text/html\n\n<p>a</p>",
    "a.uci": b"2\n3\n2\n1 1 2\n2 3 1\n",
    "a.ldac": b"2 0:1 2:3\n0\n1 1:1\n",
    "a.mtx": b"%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 1 2\n2 3 1\n",
    "b.mtx": b"%%MatrixMarket matrix array real general\n2 2\n1\n2\n0\n1\n",
    "a.npz": saved(lambda file: sparse.save_npz(file, sparse.csr_array(np.eye(3)))),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_by_its_name(tmp_path, name):
    for random in trials():
        content = bytearray(SAMPLES[name])
        for _ in range(random.randint(1, 3)):
            start, size = random.randrange(len(content) + 1), random.choice([0, 1, 1, 5, 10**6])
            patch = jumble(random, [*PIECES, *"{}[]:-.9\0\r"], 3).encode()
            content[start : start + size] = random.choice([patch, random.randbytes(min(size, 5))])
        (tmp_path / name).write_bytes(content)
        try:
            documents = read_documents(tmp_path / name, Reading(vocab=list("abc")))
        except ValueError as error:
            outcome = name in str(error)
        else:
            outcome = all(
                len(pl.Series(cells, dtype=pl.String)) == documents.size for cells in cells_of(documents).values()
            )
        assert outcome, bytes(content)


def test_any_json_is_read_or_refused_by_its_name(tmp_path):
    def value(random, depth):
        keys = random.sample(["text", "0", "1", "data", "columns", ""], random.randrange(4) if depth else 0)
        parts = {key: value(random, depth - 1) for key in keys}
        return random.choice([parts, list(parts.values())] if parts else [None, 1.5, True, "a b", "\ud83d", [], {}])

    for random in trials():
        (path := tmp_path / "a.json").write_text(
            "\n".join(json.dumps(value(random, 3)) for _ in range(random.randint(1, 2)))
        )
        try:
            outcome = read_documents(path, Reading()).size
        except ValueError as error:
            outcome = "a.json" in str(error)
        assert outcome, path.read_text()


def test_any_day_comes_back_from_any_spelling():
    spellings = [
        "%Y-%m-%d",
        "%d.%m.%Y %H:%M",
        "%d %B %Y",
        "%b %d, %Y %I:%M %p",
        "%Y%m%d",
        "%a, %d %b %Y %T -0800 (PST)",
    ]
    for random in trials():
        moments = pd.to_datetime([random.randint(-5 * 10**9, 17 * 10**8) for _ in range(5)], unit="s")
        periods, calendar = read_periods(list(moments.strftime(random.choice(spellings))), str, "day", "dmy", False)
        assert calendar.labels(periods) == list(moments.strftime("%Y-%m-%d"))


def test_any_times_and_numbers_are_read_or_refused_by_their_line():
    pieces = ["2021", "03", "4", "99", "0", "1e9", "inf", "Mar", "Q1", "T", "pm", "٣", "²", *"-/.,: +W$%"]
    for random in trials():
        table = Table("a.csv", {"a": (cells := [jumble(random, pieces, 7) for _ in range(2)])}, [2, 3])
        for read, arguments in (
            (read_periods, (cells, table.where, None, None, False)),
            (read_numbers, (table, ["a"], None, ["a"])),
        ):
            try:
                outcome = bool(read(*arguments))
            except ValueError as error:
                outcome = "a.csv, line" in str(error)
            assert outcome, cells
