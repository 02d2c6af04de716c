import gzip
import tracemalloc

import pytest

from polytopic._checks import limits
from polytopic.io import archives, files

from .archiving import tarred, zipped

TWO = {"a.txt": b"one", "b.txt": b"two"}


@pytest.mark.parametrize("name", ["a.zip", "a.tgz", "a.jsonl.gz"])
def test_what_unpacks_past_the_limit_is_refused_before_it_is_held(columns_of, monkeypatch, name):
    monkeypatch.setattr(archives, "MOST_BYTES", 9_000_000)
    monkeypatch.setitem(limits.LIMITS, "bytes", 9_000_000)
    monkeypatch.setattr(files, "BLOCK_BYTES", 10_000)
    parts = {f"{number}.txt": b"a" * 1_000_000 for number in range(10)}
    content = zipped(parts) if name == "a.zip" else gzip.compress(tarred(parts) if name == "a.tgz" else b"a" * 10**7)
    tracemalloc.start()
    with pytest.raises(ValueError, match="more than 9,000,000 bytes"):
        columns_of(name, content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped(TWO | {"c.zip": zipped(TWO)}), "holds another archive"),
        ("a.tar", tarred(TWO | {"c": zipped(TWO)}), "holds another archive"),
        ("a.zip", zipped({"c.txt": gzip.compress(b"three")}), "holds another archive"),
        ("a.zip", zipped(TWO)[:-30], "cut off"),
        ("a.tar", tarred(TWO)[:1024], "cut off"),
        ("a.tar", tarred(TWO)[:1100], "cut off"),
        ("a.tgz", gzip.compress(tarred(TWO))[:-9], "cut off"),
        ("a.zip", zipped({"a.txt": "id,n,text\n1,2,a\n", "b.txt": "id,n,name\n1,2,b\n"}), "different columns"),
        ("a.zip", zipped({}), "holds no tables"),
        ("a.pptx", zipped({"[Content_Types].xml": "", "b": "c"}), "office document"),
        ("a.zip", zipped({"a.csv": "id,text\n1,a\n", "b.csv": "id,name\n1,b\n"}), "different columns.*'name'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(columns_of, name, content, message):
    with pytest.raises(ValueError, match=message):
        columns_of(name, content)


def test_nothing_is_written_and_other_files_are_named(columns_of, tmp_path):
    with pytest.warns(UserWarning, match=r"left out: c\.png"):
        found = columns_of("a.tar", tarred({"./a.txt": b"one", "../b.txt": b"two", "c.png": b"\x89PNG"}))
    assert found["text"] == ["two", "one"]
    assert [path.name for path in tmp_path.iterdir()] == ["a.tar"]


def test_letters_with_one_letterhead_are_no_table(columns_of):
    letters = {f"{number}.txt": "Smith, Jones and Co\nDear Sir, thank you.\nYours, Ann\n" for number in range(3)}
    assert columns_of("a.zip", zipped(letters | {"about.csv": "file,town\n0,Oslo\n"}))["text"] == list(letters.values())
