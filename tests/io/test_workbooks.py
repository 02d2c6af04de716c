import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from polytopic.io.documents import ROLES, Reading, read_documents

TEXTS = ["the first text", "the second text", "the third text", "the fourth text"]


def cells_of(batch):
    return {role: list(cells) for role in ROLES[:4] if len(cells := getattr(batch, f"{role}s"))}


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["team", "text"], *zip(["red", None, "blue", None], TEXTS, strict=True)]:
        book.active.append(row)
    return book


@pytest.fixture
def read(book, tmp_path):
    def read(**reading):
        book.save(tmp_path / "a.xlsx")
        return read_documents(tmp_path / "a.xlsx", Reading(**reading))

    return read


@pytest.mark.parametrize(("down", "right"), [(0, 0), (3, 2)])
def test_a_merged_cell_stands_in_each_of_its_rows(book, read, down, right):
    book.active.move_range("A1:B5", down, right)
    book.active.merge_cells(start_row=2 + down, end_row=3 + down, start_column=1 + right, end_column=1 + right)
    documents = read(time="team")
    assert cells_of(documents) == {"text": TEXTS, "time": ["red", "red", "blue", ""]}
    assert documents.where(1).endswith(f"a.xlsx, row {3 + down}")


def test_a_merged_title_is_no_header_and_a_tall_row_is_one_document(book, read):
    book.active.insert_rows(1)
    book.active["A1"] = "Our notes"
    for cells in ("A1:B1", "A6:A7", "B6:B7"):
        book.active.merge_cells(cells)
    assert read().texts == TEXTS


def test_hidden_and_blank_sheets_are_passed_over_unless_named(book, read):
    hidden = book.copy_worksheet(book.active)
    hidden.title, hidden.sheet_state, hidden["B2"] = "Old", "hidden", "an old text"
    book.create_sheet("Blank")["C3"] = " "
    assert read().texts == TEXTS
    assert read(sheet="old").texts[0] == "an old text"
    hidden.sheet_state = "visible"
    with pytest.raises(ValueError, match=r"tables on the sheets 'Sheet', 'Old'\. Choose one with sheet="):
        read()


@pytest.mark.parametrize("cell", ["AN1048576", "XFD1048576"])
def test_a_stray_cell_far_away_is_named_but_mere_formatting_is_not(book, read, cell):
    book.active[cell].number_format = "0.00"
    assert read().texts == TEXTS
    book.active[cell] = "x"
    with pytest.raises(ValueError, match=f"the sheet 'Sheet' reaches {cell}, but is nearly empty"):
        read()


def test_a_surveys_row_of_questions_is_left_out(book, read):
    book.active.insert_rows(2)
    book.active["A1"], book.active["A2"], book.active["B2"] = "ResponseId", "Response ID", "What do you think?"
    assert read().texts == TEXTS


@pytest.mark.filterwarnings("error")
def test_a_sheet_of_notes_gives_no_warning(book, read):
    book.create_sheet("Notes").append(["These answers were collected by telephone in the spring", 2021])
    assert read().texts == TEXTS


def test_a_text_that_was_saved_as_a_formula_is_read(book, read):
    book.active["B5"] = "=== URGENT === boiler leaks & <drips>"
    with pytest.warns(UserWarning, match="1 formula.* first in B5"):
        assert read().texts[-1] == "=== URGENT === boiler leaks & <drips>"


def test_a_date_before_1900_is_read_and_a_negative_number_is_no_date(book, read):
    for row, value in enumerate([date(1850, 3, 4), datetime(1899, 1, 2, 10), date(1950, 3, 4), -18198], 2):
        book.active.cell(row, 1, value)
    book.active["A5"].number_format = '0 "days"'
    assert read(time="team").times == ["1850-03-04", "1899-01-02T10:00:00", "1950-03-04", "-18198"]


@pytest.mark.filterwarnings("error")
def test_an_ods_file_keeps_the_lines_of_a_cell_apart(columns_of):
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string">{cell}</table:table-cell></table:table-row>'
        for cell in ("<text:p>text</text:p>", "<text:p>one</text:p><text:p>two<text:line-break/>three</text:p>")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="A">{rows}</table:table></office:body>')
    assert columns_of("a.ods", file.getvalue()) == {"text": ["one\ntwo\nthree"]}
