import pytest

from experiments.datasets.sales import favorita

SALES = "date,store_nbr,transactions\n2013-01-01,1,770\n2013-01-02,2,2111\n"
STORES = "store_nbr,city,state\n1,Quito,Pichincha\n2,Cuenca,Azuay\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(sales=SALES, stores=STORES, encoding="utf-8"):
        (tmp_path / "transactions.csv").write_bytes(sales.encode(encoding))
        (tmp_path / "stores.csv").write_bytes(stores.encode(encoding))
        return favorita(tmp_path / "transactions.csv", tmp_path / "stores.csv")

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_by_a_spreadsheet_read_like_clean_ones(read, encoding):
    sales = (SALES + ",,\n").replace(",", ";").replace("\n", "\r\n").replace("date", "Date")
    assert read(sales, encoding=encoding).equals(read())
    assert read(SALES.replace("\n", "\r").replace(",1,770", ",1.0,770.0")).equals(read())
    assert read().city.tolist() == ["Quito", "Cuenca"]


@pytest.mark.parametrize(
    ("sales", "message"),
    [
        (SALES + "2013-01-03,9,5", "2013-01-03, 9, 5 lacks a store of stores.csv"),
        (SALES + "2013-01-03,1", "line 4: the row has 2 cells"),
        (SALES + "03/01/2013,1,5", "year first"),
        (SALES + "2013-01-03,1,2.110", "lacks a count in plain digits"),
        (SALES.splitlines()[0], "has no rows"),
        (STORES, "has no column 'date'"),
        ("", "empty"),
    ],
)
def test_a_bad_file_is_explained(read, sales, message):
    with pytest.raises(ValueError, match=f"transactions.csv.*{message}"):
        read(sales)
