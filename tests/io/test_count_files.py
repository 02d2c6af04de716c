import gzip
import io

import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmwrite

from polytopic.io.documents import Reading, read_documents

BANNER = "%%MatrixMarket matrix coordinate integer general\n% a comment\n"
ENTRIES = "1 1 2\n1 2 1\n1 1 3\n3 2 1.5e+03\n"
FILES = {
    "docword.txt": "4\n3\n4\n" + ENTRIES,
    "corpus.dat": "3 0:2 1:1 0:3\n0\n1 1:1.5e+03\n0\n",
    "corpus.mtx": BANNER + "4 3 4\n" + ENTRIES,
}


def read(tmp_path, name, content, n_words=4, **reading):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_documents(tmp_path / name, Reading(vocab=[f"w{n}" for n in range(n_words)], **reading)).counts


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("save", [str, lambda text: text.replace("\n", "\r\n").encode("utf-16"), str.strip])
def test_repeats_add_up_and_missing_documents_and_words_stay(tmp_path, name, save):
    expected = [[5, 1, 0, 0], [0, 0, 0, 0], [0, 1500, 0, 0], [0, 0, 0, 0]]
    assert read(tmp_path, name, save(FILES[name])).toarray().tolist() == expected


@pytest.mark.parametrize("seed", range(8))
def test_a_random_matrix_comes_back_from_every_format(tmp_path, seed):
    rng = np.random.default_rng(seed)
    dense = rng.poisson(0.7, rng.integers(2, 30, 2))
    dense[0, 0] = 1
    matrix = sparse.coo_array(dense)
    triples = "".join(f"{d + 1} {w + 1} {n}\n" for d, w, n in zip(*matrix.coords, matrix.data, strict=True))
    lines = [" ".join([str(np.count_nonzero(row)), *(f"{w}:{n}" for w, n in enumerate(row) if n)]) for row in dense]
    files = {"a.txt": "{}\n{}\n{}\n".format(*dense.shape, matrix.nnz) + triples, "a.ldac": "\n".join(lines)}
    files = {name: text.encode() for name, text in files.items()}
    writers = [("a.mtx", mmwrite, matrix), ("b.mtx", mmwrite, dense), ("a.npz", sparse.save_npz, matrix)]
    for name, write, value in [*writers, ("b.npz", np.savez, dense)]:
        write(file := io.BytesIO(), value)
        files[name] = file.getvalue()
    for name, content in files.items():
        assert np.array_equal(read(tmp_path, f"{name}.gz", gzip.compress(content), dense.shape[1]).toarray(), dense)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dat", "2 0:1 1:1\n3 0:1 1:", "a.dat, line 2: expected"),
        ("a.dat", "2 0:1 1:1\n3 0:1 1:1", "a.dat, line 2: the line promises 3 entries, but has 2"),
        ("a.dat", "1 0:1\n1 4:1", "a.dat, line 2: a word id"),
        ("a.dat", "1 0:1\n1 2:-1", "a.dat, line 2: a count is negative"),
        ("a.mtx", BANNER + "4 3 9\n" + ENTRIES, "a.mtx, line 7: the file ends after 4 entries"),
        ("a.mtx", BANNER + "2 3 4\n" + ENTRIES, "a.mtx, line 7: the document id"),
        ("a.mtx", BANNER + "4 30 4\n" + ENTRIES, "30 columns, but the vocabulary has 4 words. It seems to be words ×"),
        ("a.mtx", BANNER, "a.mtx, line 1: the Matrix Market header"),
        ("a.txt", "2000000000\n3\n4\n" + ENTRIES, "more than 20,000,000 documents"),
        ("a.npz", b"PK\x03\x04", "a.npz is cut off"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, name, content)


def test_nan_is_named_with_its_row(tmp_path):
    sparse.save_npz(file := io.BytesIO(), sparse.csr_array([[1, 0], [0, np.nan]]))
    with pytest.raises(ValueError, match=r"a\.npz holds NaN in row 1"):
        read(tmp_path, "a.npz", file.getvalue())


def test_metadata_of_another_length_gives_both_numbers(tmp_path):
    (tmp_path / "about.csv").write_text("year\n2001\n2002\n2003\n")
    with pytest.raises(ValueError, match=r"has 4 documents, but .* has 3 rows"):
        read(tmp_path, "corpus.dat", FILES["corpus.dat"], metadata=tmp_path / "about.csv", time="year")
