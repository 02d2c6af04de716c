import gzip

import numpy as np
import pytest

from polytopic.corpus import read_uci

CLEAN = "4\n3\n4\n1 1 2\n1 2 1\n1 1 3\n3 2 1.5e+03\n"
WORDS = "null\nNA\nthree\nunused\n"


def read(tmp_path, body, words=WORDS, name="docword.txt"):
    for file, content in ((name, body), ("vocab.txt", words)):
        (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_uci(tmp_path / name, tmp_path / "vocab.txt")


@pytest.mark.parametrize(
    ("body", "words", "name"),
    [
        (CLEAN, WORDS, "docword.txt"),
        (gzip.compress(CLEAN.encode()), WORDS, "docword.txt.gz"),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), "\ufeff" + WORDS.replace("\n", "\r\n"), "docword.txt"),
        ("\n" + CLEAN.replace(" ", "\t").replace("\n", " \n\n"), WORDS + "\n\n", "docword.txt"),
        (CLEAN.strip(), WORDS.encode("utf-16"), "docword.txt"),
    ],
)
def test_repeats_add_up_and_missing_documents_and_words_stay(tmp_path, body, words, name):
    counts, vocabulary = read(tmp_path, body, words, name)
    assert counts.toarray().tolist() == [[5, 1, 0, 0], [0, 0, 0, 0], [0, 1500, 0, 0], [0, 0, 0, 0]]
    assert vocabulary.tolist() == ["null", "NA", "three", "unused"]


def test_a_blank_line_in_the_vocabulary_keeps_later_words_at_their_ids(tmp_path):
    assert read(tmp_path, CLEAN, "a\n\nc\n")[1].tolist() == ["a", "", "c"]


def test_a_count_past_32_bits_is_kept(tmp_path):
    assert read(tmp_path, "1\n1\n2\n1 1 2000000000\n1 1 2000000000\n")[0][0, 0] == 4e9


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "line 1: the file ends within"),
        ("4\nthree\n4\n", "line 2: expected the number of words"),
        ("4\n9\n0\n", "line 2: the header has 9 words"),
        (CLEAN[:18], "line 5: the file ends after 2 entries"),
        (CLEAN[:21], "line 6: expected `document word count`"),
        (CLEAN + "4 1 1\n", "line 8: more entries"),
        (CLEAN.replace("3 2", "5 2"), "line 7: the document id"),
        (CLEAN.replace("1 2 1", "1 0 1"), "line 5: the word id"),
        (CLEAN.replace("1 2 1", "1 2 -1"), "line 5: the count"),
        (CLEAN.replace("1 2 1", "1 2 nan"), "line 5: the count"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, body, message):
    with pytest.raises(ValueError, match=f"docword.txt, {message}"):
        read(tmp_path, body)


def test_a_gzip_file_cut_off_halfway(tmp_path, rng):
    body = "9\n3\n50000\n" + "".join(f"1 1 {count}\n" for count in rng.integers(1, 999, 50_000))
    packed = gzip.compress(body.encode())
    with pytest.raises(ValueError, match=r"docword.gz, line \d{5}: the file is cut off"):
        read(tmp_path, packed[: len(packed) // 2], name="docword.gz")


def test_the_kos_corpus(mirror):
    counts, vocabulary = read_uci(mirror / "docword.kos.txt.gz", mirror / "vocab.kos.txt")
    assert (counts.shape, counts.nnz, counts.sum()) == ((3430, 6906), 353_160, 467_714)
    assert vocabulary[np.argmax(counts.sum(axis=0))] == "bush"


def test_a_given_encoding_overrides_the_guess(tmp_path):
    read(tmp_path, CLEAN, "naïve\ncafé\nseñor\n".encode("latin-1"))
    paths = tmp_path / "docword.txt", tmp_path / "vocab.txt"
    assert read_uci(*paths, encoding="latin-1")[1].tolist() == ["naïve", "café", "señor"]
    with pytest.raises(ValueError, match=r"vocab\.txt is not in the encoding utf-8"):
        read_uci(*paths, encoding="utf-8")
