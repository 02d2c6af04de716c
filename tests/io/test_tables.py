import csv
import gzip
import io
import json
import os
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest

from polytopic._checks import limits
from polytopic.io import files, frames, records
from polytopic.io.documents import ROLES, Reading, as_table, read_documents
from polytopic.io.numbers import read_numbers
from polytopic.io.table import Table

ROWS = [
    ["007", "2021-03-04", 'Le président a déclaré, à la fenêtre: "ça va très bien".'],
    ["NA", "2021-03-05", "null"],
    ["1e3", "2021-03-06", "Deux lignes;\nla deuxième est déjà là où nous étions"],
    ["=SUM(A1:A9)", "2021-03-07", ""],
]
NAMES = ["id", "date", "text"]
CELLS = {role: [row[place] for row in ROWS] for place, role in enumerate(["id", "time", "text"])}


def cells_of(batch):
    return {role: list(cells) for role in ROLES[:4] if len(cells := getattr(batch, f"{role}s"))}


def as_csv(rows, **dialect):
    csv.writer(out := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


CLEAN = as_csv([NAMES, *ROWS])


def read(tmp_path, content, name="notes.csv", **reading):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return cells_of(read_documents(tmp_path / name, Reading(**reading)))


SAVED = {
    "clean": CLEAN,
    "semicolons": as_csv([NAMES, *ROWS], delimiter=";"),
    "tabs": as_csv([NAMES, *ROWS], delimiter="\t"),
    "hint": "sep=|\n" + as_csv([NAMES, *ROWS], delimiter="|"),
    "all quoted": as_csv([NAMES, *ROWS], quoting=csv.QUOTE_ALL),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Notes, March 2021\n\n" + CLEAN,
    "padded title": "Notes,,\n,,\n" + CLEAN,
    "blank rows": as_csv([[], NAMES, [], *ROWS[:2], ["", "", ""], *ROWS[2:], [], []]),
    "other case": CLEAN.replace("id,date,text", " ID, Date ,TEXT"),
    "empty last column": as_csv([[*row, ""] for row in [NAMES, *ROWS]]),
    "joined exports": as_csv([NAMES, *ROWS[:2], NAMES, *ROWS[2:]]),
    "joined exports with their marks": b"".join(as_csv([NAMES, *p]).encode("utf-8-sig") for p in (ROWS[:2], ROWS[2:])),
    "survey": as_csv([NAMES, ["Id", "When?", "Why, would you say?"], ['{"ImportId":"QID1"}'] * 3, *ROWS]),
    "older survey": as_csv([NAMES, ["Id", "When?", "Why?"], ["{'ImportId': 'QID1'}"] * 3, *ROWS]),
    "survey of closed questions": as_csv([NAMES, ["", "Response", "Response"], *ROWS]),
    "survey with a second header": as_csv([NAMES, ["", "", "Open-Ended Response"], *ROWS]),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("text", [None, "text"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, form, text):
    assert read(tmp_path, SAVED[form], text=text, time="date") == CELLS


def test_json_lines_parquet_and_workbooks_read_the_same(tmp_path):
    records = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
    assert read(tmp_path, "\n\n".join(map(json.dumps, records)), "a.jsonl", time="date") == CELLS
    assert read(tmp_path, json.dumps(records, indent=1), "a.json", time="date") == CELLS
    pl.DataFrame(records).with_columns(pl.col("date").str.to_date()).write_parquet(file := io.BytesIO())
    assert read(tmp_path, file.getvalue(), "a[1].parquet", time="date") == CELLS
    frame = pd.DataFrame(records[:3]).assign(date=lambda frame: pd.to_datetime(frame.date))
    with pd.ExcelWriter(file := io.BytesIO(), "openpyxl") as book:
        pd.DataFrame([["Read me"]]).to_excel(book, sheet_name="About", index=False, header=False)
        frame.to_excel(book, sheet_name="Notes", index=False, startrow=2, startcol=1)
        book.sheets["Notes"]["A1"] = "A title"
    assert read(tmp_path, file.getvalue(), "a.xlsx", time="date") == {role: c[:3] for role, c in CELLS.items()}


def test_json_numbers_stay_as_typed_and_missing_keys_are_empty(tmp_path):
    lines = '{"id": 1e3, "text": null}\n{"id": 1.50, "text": "b", "meta": {"team": "x"}}\n{"text": "c"}'
    expected = {"id": ["1e3", "1.50", ""], "text": ["", "b", "c"], "group": ["", "x", ""]}
    assert read(tmp_path, lines, "a.jsonl", group="meta.team") == expected


def test_one_column_keeps_its_commas_and_its_empty_document(tmp_path):
    assert read(tmp_path, 'text\none, two\n""\nthree, four\n')["text"] == ["one, two", "", "three, four"]


def test_a_plain_text_file_has_a_document_on_each_line(tmp_path):
    assert read(tmp_path, "one, two\n\nthree, four\n", "a.txt")["text"] == ["one, two", "", "three, four"]


def test_tab_separated_text_keeps_quotation_marks_that_nobody_escaped(tmp_path):
    content = 'id\ttext\na\t"Well," she said\nb\t"Never closed\nc\tplain\n'
    assert read(tmp_path, content, "a.tsv")["text"] == ['"Well," she said', '"Never closed', "plain"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (CLEAN[: CLEAN.index("la deux")], "a.csv", "a.csv, line 4: a quoted cell never closes"),
        (CLEAN[: CLEAN.index("-03-05")], "a.csv", "a.csv, line 3: the row has 2 cells, but the header has 3"),
        (CLEAN + "9,2021-01-01,one, two\n", "a.csv", "a.csv, line 7: the row has 4 cells"),
        ("id,text\n1,2020,a b\n2,2021,c d\n", "a.csv", "a.csv, line 2: the row has 3 cells, but the header has 2"),
        ('{"text": "a"}\n{"text": "b', "a.jsonl", "a.jsonl, line 2: this is not JSON"),
        (gzip.compress(CLEAN.encode())[:-20], "a.csv.gz", r"a.csv.gz, line \d+: the file is cut off"),
        (b"PAR1 and no more", "a.parquet", "a.parquet is cut off"),
        (b"PK\x03\x04 and no more", "a.xlsx", "a.xlsx is cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "a.csv", "a.csv is not a text file"),
        ("", "a.csv", "a.csv is empty"),
        ("id,text\n", "a.csv", "a.csv has no rows"),
        ("%PDF", "a.pdf", "a.pdf cannot be read, as its documents are damaged"),
        ("words", "a.odt", "odt files are not read"),
        ('id,text\n1,"a" b\n', "a.csv", "a.csv, line 2: a quotation mark is out of place"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, name)


def test_a_wrong_column_name_lists_the_columns(tmp_path):
    with pytest.raises(ValueError, match=r"no column 'body'. Its columns are 'id', 'date', 'text'"):
        read(tmp_path, "A title\n" + CLEAN, text="body")


def test_a_table_without_a_header_loses_no_row(tmp_path):
    (path := tmp_path / "shells.data").write_text("M,0.4,15\nF,0.5,7\n")
    with pytest.warns(UserWarning, match="no header"):
        assert tuple(as_table(path, Reading(), ["3"]).columns["3"]) == ("15", "7")
    assert tuple(as_table(path, Reading(columns=["sex", "size", "rings"]), ["rings"]).columns["rings"]) == ("15", "7")


LONG = ["the first of these rather long texts", "the second of these rather long texts", "and then a third one too"]


@pytest.mark.filterwarnings("ignore:.*no header")
@pytest.mark.parametrize(
    "content",
    [
        "ticket,channel,comment\nT-1,mail,{}\nT-2,text,{}\nT-3,phone,{}\n",
        "{}\n{}\n{}\n",
        "ham\t{}\nham\t{}\nham\t{}\n",
        "Support tickets,exported by Bob,\nref,who,comment\n1,a,{}\n2,b,{}\n3,c,{}\n",
        "Our reviews\nreview\n{}\n{}\n{}\n\n",
        "Tickets\nExported,2021-03-04\nid,comment\n1,{}\n2,{}\n3,{}\n",
        "description,review\ngood,{}\nbad,{}\nfair,{}\n",
        "When,Tell us what you liked most about it\n2021-03-04,{}\n2021-03-05,{}\n2021-03-06,{}\n",
    ],
)
def test_the_header_and_the_texts_are_found_without_help(tmp_path, content):
    assert read(tmp_path, content.format(*LONG))["text"] == LONG


def test_one_column_keeps_a_blank_row_and_a_comma_in_each_text(tmp_path):
    texts = [f"well, {text}" for text in LONG]
    assert read(tmp_path, "review\n{}\n\n{}\n{}\n\n".format(*texts))["text"] == [texts[0], "", *texts[1:]]


def test_stray_quotation_marks_swallow_no_rows(tmp_path):
    assert read(tmp_path, 'id\ttext\na\t"one\nb\ttwo\nc\tthree"\n', "a.tsv")["text"] == ['"one', "two", 'three"']


@pytest.mark.parametrize("orient", ["records", "split", "columns", "index", "table"])
@pytest.mark.parametrize("index", [None, list("abcdefghijkl")])
@pytest.mark.parametrize("indent", [0, 2])
def test_json_as_pandas_writes_it(tmp_path, orient, index, indent):
    content = pd.DataFrame({"text": LONG * 4}, index).to_json(orient=orient, indent=indent)
    assert read(tmp_path, content, "a.json")["text"] == LONG * 4


def test_mappings_are_columns_and_vocabularies():
    assert read_documents({"text": LONG}, Reading()).texts == LONG
    assert read_documents(np.eye(2), Reading(vocab={"b": 1, "a": 0})).words == ["a", "b"]


def test_a_last_row_of_totals_is_left_out(tmp_path):
    with pytest.warns(UserWarning, match="line 4 holds totals"):
        assert read(tmp_path, "text,n\na b,1\nc d,2\nTotal,3\n")["text"] == ["a b", "c d"]


def test_a_folder_gives_ids_dates_and_groups_and_takes_metadata(tmp_path):
    folder = tmp_path / "letters"
    for name, content in {
        "ann/1901-05-02.txt": "first".encode("utf-16"),
        "bo/1903.TXT": b"",
        ".DS_Store": b"\0",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    cells = cells_of(read_documents(folder, Reading(time="date", group="folder")))
    assert cells == {
        "text": ["first", ""],
        "id": ["ann/1901-05-02.txt", "bo/1903.TXT"],
        "time": ["1901-05-02", "1903"],
        "group": ["ann", "bo"],
    }
    about = pd.DataFrame({"file": ["1903", "other", "1901-05-02.txt"], "town": ["Oslo", "Rome", "Bern"]})
    assert read_documents(folder, Reading(group="town", metadata=about)).groups == ["Bern", "Oslo"]
    with pytest.raises(ValueError, match=r"has 2 files, but .* names 1 of them"):
        read_documents(folder, Reading(group="town", metadata=about[:2]))


def test_a_file_past_the_limit_is_refused_while_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes", 100_000)
    with pytest.raises(ValueError, match="unpacked, has more than 100,000 bytes"):
        read(tmp_path, gzip.compress(b"text\n" + b"a\n" * 200_000), "a.csv.gz")


def numbers(decimal=None, **columns):
    table = Table("t.csv", columns, range(2, 2 + len(next(iter(columns.values())))))
    return {name: values.tolist() for name, values in read_numbers(table, list(columns), decimal).items()}


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-0.25"],
        ["1234,5", "-0,25"],
        ["1.234,5", "−,25"],
        ["$1,234.50", "($0.25)"],
        ["1\u202f234,5 €", "0,25-"],
        ["1.2345E+03", "-2.5e-1"],
    ],
)
def test_numbers_as_people_type_them(cells):
    assert numbers(a=cells) == {"a": [1234.5, -0.25]}


def test_an_ambiguous_number_is_settled_by_the_table_or_an_option():
    with pytest.raises(ValueError, match=r"line 2: '1,234' .* ambiguous.*decimal=','"):
        numbers(a=["1,234", "5"])
    assert numbers(",", a=["1,234", "5"])["a"] == [1.234, 5]
    assert numbers(a=["1,234", "5"], b=["0.5", "1"])["a"] == [1234, 5]
    assert numbers(a=["1.234", "5"], b=["0,5", "1"])["a"] == [1234, 5]


def test_a_stray_word_among_numbers_is_named():
    with pytest.raises(ValueError, match="line 22: 'ten' in the column 'a' is not a number"):
        numbers(a=["1"] * 20 + ["ten"])


def test_kept_columns_and_the_index_follow_their_documents():
    frame = pd.DataFrame({"text": LONG, "Title": ["007", None, "c"]}, index=[7, 3, 5])
    documents = read_documents(frame, Reading(keep=["title"])).take(np.array([1, 0]))
    assert (documents.kept, documents.index.tolist()) == ({"Title": ["", "007"]}, [3, 7])
    assert read_documents(LONG, Reading()).index == range(0)


@pytest.mark.parametrize("title", ["", "Our notes\n"])
def test_stray_quotation_marks_in_different_blocks_swallow_no_rows(tmp_path, monkeypatch, title):
    monkeypatch.setattr(files, "BLOCK_BYTES", 5000)
    texts = [f"some text {row}" for row in range(3000)]
    texts[600], texts[1200] = '"It began', 'and so it ended"'
    content = title + "id\ttext\n" + "".join(f"{row}\t{text}\n" for row, text in enumerate(texts))
    assert read(tmp_path, content, "a.tsv")["text"] == texts
    with pytest.warns(UserWarning, match=f"line {602 + bool(title)}: a quotation mark opens a cell"):
        read(tmp_path, content.replace("\t", ","))


@pytest.mark.parametrize(
    ("header", "row", "last"),
    [
        ("text", "{1}", 300),
        ("id;text", "{0};{1}", 6),
        ("text,id", "{1},{0}", 300),
        ("id, text", "{0}, {1}", 300),
        ("id,text,team", "{0},{1},", 300),
    ],
)
def test_rows_between_two_stray_quotation_marks_are_never_lost_in_silence(tmp_path, header, row, last):
    texts = [f"some text {number}" for number in range(400)]
    texts[5], texts[last] = '"It began', 'and so it ended"'
    with pytest.warns(UserWarning, match="line 7: a quotation mark opens a cell"):
        read(tmp_path, "\n".join([header, *(row.format(*pair) for pair in enumerate(texts))]) + "\n")


@pytest.mark.filterwarnings("error")
def test_a_letter_in_a_cell_is_not_taken_for_rows(tmp_path):
    rows = [["1", "Dear Sir\nThanks, and goodbye\nYours, Ann"], ["2", "one line"]]
    assert read(tmp_path, as_csv([["id", "text"], *rows]))["text"] == [text for _, text in rows]


RECORDS = [{"id": name, "text": text} for name, text in zip("012", LONG, strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=1),
        "".join(json.dumps(record, indent=1) + "\n" for record in RECORDS),
        json.dumps({"response": {"found": 3, "docs": RECORDS}}, indent=1),
        json.dumps({"data": RECORDS, "errors": [{"code": 1}] * 9}),
        pd.Series(LONG).to_json(),
        pd.Series(LONG).to_json(orient="split"),
    ],
    ids=["array", "in a row", "wrapped twice", "beside another list", "series", "split series"],
)
def test_json_as_programs_write_it_in_blocks_of_any_size(tmp_path, monkeypatch, content):
    for block in (20, 10**6):
        monkeypatch.setattr(files, "BLOCK_BYTES", block)
        assert read(tmp_path, content, "a.json") == {"id": list("012"), "text": LONG}
        with pytest.raises(ValueError, match=r"a\.json, line \d+: .*cut off"):
            read(tmp_path, content.strip()[:-1], "a.json")


def test_a_lone_json_record_is_not_taken_for_a_wrapper(tmp_path):
    assert read(tmp_path, '{"text": "a b", "tags": [{"x": 1}, {"x": 2}]}', "a.jsonl")["text"] == ["a b"]


def test_an_indented_line_in_a_quoted_cell_is_no_row(tmp_path):
    assert read(tmp_path, 'id\ttext\na\t"if x:\n\tgo on"\n', "a.tsv")["text"] == ["if x:\n\tgo on"]


def test_a_tab_separated_pipe_is_read_once(tmp_path):
    source, sink = os.pipe()
    os.write(sink, b'id\ttext\na\t"one\nb\ttwo"\n')
    os.close(sink)
    assert read_documents(f"/dev/fd/{source}", Reading(format="tsv")).texts == ['"one', 'two"']
    os.close(source)


@pytest.mark.parametrize("encoding", [None, "utf-8"])
@pytest.mark.parametrize("block", [50, 10**6])
def test_a_stray_byte_is_replaced_and_named(tmp_path, monkeypatch, encoding, block):
    monkeypatch.setattr(files, "BLOCK_BYTES", block)
    content = CLEAN.encode().replace(b"Deux", b"De\x92ux")
    with pytest.warns(UserWarning, match="line 4: a byte is not UTF-8"):
        texts = read(tmp_path, content, encoding=encoding)["text"]
    assert texts == [text.replace("Deux", "De�ux") for text in CELLS["text"]]


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    ("encoding", "text", "stray"),
    [
        ("cp1252", "Ein schöner Tag für die Bären", b"\x81"),
        ("cp1251", "Сегодня я читал книгу в библиотеке", b"\x98"),
        ("cp932", "今日は図書館で本を読みました。", b"\x81"),
    ],
)
def test_a_stray_byte_garbles_no_older_encoding_either(tmp_path, encoding, text, stray, named):
    content = (f"{text}\n" * 9).encode(encoding)
    with pytest.warns(UserWarning, match="line 10: a byte is not"):
        texts = read(tmp_path, content + stray + b"\n" + content, "a.txt", encoding=encoding if named else None)["text"]
    assert texts == [text] * 9 + ["�"] + [text] * 9


def test_exports_in_two_encodings_that_were_joined_are_named(tmp_path):
    content = "Ein schöner Tag für die Bären\n" * 9
    with pytest.warns(UserWarning, match="mixes UTF-8 with"):
        read(tmp_path, content.encode() + content.encode("cp1252") * 2, "a.txt")


def test_accents_far_into_a_windows_file_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 500)
    content = as_csv([NAMES, *([row, "", "plain"] for row in range(200)), *ROWS])
    assert read(tmp_path, content.encode("cp1252"))["text"] == ["plain"] * 200 + CELLS["text"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_log_with_colour_codes_is_text(tmp_path, encoding):
    lines = ["\x1b[31mERREUR\x1b[0m la connexion a été refusée à nouveau"] * 9
    assert read(tmp_path, "\n".join(lines).encode(encoding), "a.log")["text"] == lines


def test_a_key_that_first_occurs_late_is_a_column(tmp_path):
    lines = '{"text": "a"}\n' * 1500 + '{"text": "half \\ud83d", "Team": "x"}\n'
    cells = read(tmp_path, lines, "a.jsonl", group="team")
    assert (cells["group"], cells["text"][-1]) == ([""] * 1500 + ["x"], "half ?")


WRITERS = {
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.json": lambda frame, path: frame.to_json(path, orient="records"),
    "a.csv": lambda frame, path: frame.to_csv(path),
    "windows.csv": lambda frame, path: frame.to_csv(path, encoding="cp1252"),
    "unicode.csv": lambda frame, path: frame.to_csv(path, encoding="utf-16"),
    "a.parquet": lambda frame, path: pl.DataFrame(frame.drop(columns="likes").to_dict("list")).write_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_the_columns_in_use_are_built(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "BLOCK_BYTES", 100_000)
    monkeypatch.setattr(records, "BLOCK_ROWS", 100)
    monkeypatch.setattr(frames, "BLOCK_ROWS", 100)
    texts = ["Ein schöner Tag für die Bären"] * 10 + LONG * 300
    frame = pd.DataFrame({"body": texts, "unused": "x" * 10_000})
    WRITERS[name](frame.assign(likes=[{f"user{row}": "like"} for row in frame.index]), tmp_path / name)
    read_documents(tmp_path / name, Reading())  # The libraries load their tables on first use.
    tracemalloc.start()
    found = read_documents(tmp_path / name, Reading()).texts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == texts
    assert peak < 10_000 * len(frame) / 2


def test_parquet_ids_of_sixteen_bytes_are_uuids(tmp_path):
    pl.DataFrame({"id": [b"\xff" * 16], "text": ["a b"]}).write_parquet(file := io.BytesIO())
    assert read(tmp_path, file.getvalue(), "a.parquet")["id"] == ["ffffffff-ffff-ffff-ffff-ffffffffffff"]


def test_parquet_periods_time_zones_and_structs(root):
    """pandas wrote the file, with pyarrow, from the values that are expected here."""
    keep = ["year", "month", "when", "meta.team", "meta.deep.n"]
    assert read_documents(root / "tests/io/typed.parquet", Reading(keep=keep)).kept == {
        "year": ["2020", "2021", ""],
        "month": ["2020-03", "2021-12", ""],
        "when": ["2021-01-01T01:00:00+05:30", "2021-12-31T23:00:00+05:30", ""],
        "meta.team": ["x", "y", ""],
        "meta.deep.n": ["1", "", ""],
    }


def test_parquet_keeps_an_index_of_consecutive_years(columns_of):
    about = {"index_columns": [{"kind": "range", "name": "year", "start": 2020, "stop": 2022, "step": 1}]}
    pl.DataFrame({"text": ["a", "b"]}).write_parquet(file := io.BytesIO(), metadata={"pandas": json.dumps(about)})
    assert columns_of("a.parquet", file.getvalue()) == {"year": ["2020", "2021"], "text": ["a", "b"]}


def test_parquet_times_of_the_old_type_reach_before_1677(columns_of):
    """Polars cannot write INT96. These are the bytes that pyarrow writes for the one time."""
    content = bytes.fromhex(
        "504152311506151c151c5c150215001502150015041500121c000000020100209bf35e100000e72d23001504192c35001806736368"
        "656d6115020015062502180174001602191c191c26001c1506192506001918017415001602164c164c2608491c150015001502003c"
        "290619260002000000164c16022608164c002820706172717565742d6370702d6172726f772076657273696f6e2032372e302e3019"
        "1c1c0000007a00000050415231"
    )
    assert columns_of("a.parquet", content) == {"t": ["1600-03-04T05:00:00"]}
