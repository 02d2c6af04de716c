import codecs
from pathlib import Path

import pandas as pd
import pytest

from polytopic import open_analysis


@pytest.fixture
def sheet(run, write, table):
    """A sample, coded by its texts. The ids are such as a spreadsheet changes."""
    frame = write(240, team=["north", "south"] * 120)
    frame["id"] = [[f"{n:05}", f"=d{n}", str(10**18 + n)][n % 3] for n in range(240)]
    frame["text"] = "=SUM(A1) café " + frame.text
    run("fit a.csv --out out --topics 3 --group team", a=frame)
    names = open_analysis("out").topics.words.str[:4].replace("farm", "=farm")
    run(f"edit out {' '.join(f'--name {number}={name}' for number, name in names.items())} --describe 0=@all")
    assert "Wrote 90 documents to sample.csv" in run("sample out -n 90").out
    return table("sample.csv").assign(
        code=lambda rows: rows.text.str.extract("The (....)")[0].replace("farm", "'=farm")
    )


def test_from_a_sample_to_an_estimate(run, table, sheet):
    assert Path("sample.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"id,text,code")
    assert sheet.text.str.startswith("'=SUM(A1) café").all()
    assert not sheet.id.str.startswith("=").any()
    result = run("validate out ann.csv bo.csv --out checked.csv", ann=sheet, bo=sheet.head(30))
    assert "2 coders share 30 documents. Krippendorff's alpha is 1.00" in result.out
    assert result.err == ""
    checked, expected = table("checked.csv"), open_analysis("out").validate("ann.csv")
    assert checked.low.tolist() == pytest.approx(expected.low.tolist())
    assert set(checked["name"]) == {"'=farm", "ship", "bank"}
    for row in expected.itertuples():
        assert row.low < 1 / 3 < row.high
        assert f"{row.prevalence:.1%}   {row.low:.1%} to {row.high:.1%}" in result.out
    assert " of 120 documents are in the sample" in run("validate out ann.csv --by team").out
    refused = run("validate out some.csv", some=sheet.sort_values("code").head(40))
    assert "not a random sample" in refused.err
    assert "%" not in refused.out.replace("95%", "")


def test_codes_as_spreadsheets_save_them(run, sheet):
    expected = run("validate out clean.csv", clean=sheet).out
    is_number = sheet.id.str.isdigit()
    saved = sheet.assign(id=sheet.id.mask(is_number, sheet.id[is_number].astype(float).map("{:.6G}".format)))
    saved = saved.rename(columns=str.title).assign(Code=" " + sheet.code.str.upper(), Notes="").sort_values("Code")
    Path("european.csv").write_text("Coded in March\n\n" + saved.to_csv(sep=";", index=False) + ";;;\n", "cp1252")
    pd.concat([saved, pd.DataFrame({"Notes": ["done"]})]).to_excel("book.xlsx", index=False, startrow=2)
    assert run("validate out european.csv").out == run("validate out book.xlsx").out == expected
    assert (
        "wrong.csv, line 3: The code 'boat'"
        in run("validate out wrong.csv", 1, wrong=sheet.assign(code=["ship", "boat"] * 45)).err
    )


def test_no_table_overwrites_codes(run, sheet, table):
    sheet.to_csv("sample.csv", index=False)
    assert "may hold someone's work" in run("sample out", 1).err
    assert "would overwrite" in run("validate out sample.csv --out sample.csv", 1).err
    assert table("sample.csv").code.notna().all()


def test_a_moved_input_is_named_and_can_be_given(run, sheet, table):
    Path("a.csv").rename("b.csv")
    assert "--input" in run("sample out --out again.csv", 1).err
    run("sample out -n 90 --out again.csv --input b.csv")
    assert table("again.csv").text.equals(sheet.text)


def test_the_codebook_keeps_formulas_as_text(run, sheet, table):
    run("codebook out")
    book = table("codebook.csv")
    assert "'=farm" in set(book["name"])
    assert book.description[0] == "'@all"
    assert not book.examples.str.startswith("=").any()


def test_a_long_text_is_cut_to_fit_a_cell(run, write, table):
    frame = write(30)
    run("fit a.csv --out out --topics 3", a=frame.assign(text=[frame.text[0] * 300, *frame.text[1:]]))
    assert "are cut" in run("sample out -n 30").out
    assert 30_000 < table("sample.csv").text.str.len().max() < 32_767
