import pandas as pd
import pytest
from playwright.sync_api import expect

from polytopic.analysis import open_analysis

SIZE = 8
FORMULA = "=SUM(A1:A9)"


def percent(share):
    return f"{share:.2%}" if 0 < share < 0.00095 else f"{share:.1%}"


def code(page, *codes):
    """By keyboard alone. The last Enter goes on."""
    heading = page.inner_text("h2")
    for one in codes:
        page.keyboard.type(f"{one}\n")
    page.keyboard.press("Enter")
    expect(page.locator("h2")).not_to_have_text(heading)


@pytest.fixture
def named(folder, number, hostile):
    (found := open_analysis(folder)).rename({number["ship"]: FORMULA, number["bank"]: hostile})
    found.save(folder, force=True)
    return folder


def test_two_coders_code_a_sample_blind_and_get_pythons_results(
    visit, serve, named, letters, number, downloaded, hostile
):
    workbench, given = serve(named), []
    for coder in (hostile, FORMULA):
        page = visit(workbench, f"view=coding&size={SIZE}")
        page.get_by_label("Your name").focus()
        page.keyboard.type(f"{coder}\n")
        for place in range(SIZE):
            expect(page.locator("h2")).to_have_text(f"Document {place + 1} of {SIZE}")
            letter = letters[letters.text == page.locator("#coded").text_content()].squeeze()
            assert page.locator("main mark, main .tag, main :checked").count() == 0
            assert not any(hint in page.inner_text("main") for hint in ("%", letter.date, letter.team))
            topics = [number[letter.subject], *[number["farm"]] * (letter.subject == "bank")]
            topics = ["other"] if (coder, place) == (FORMULA, 0) else topics
            code(page, *("=sum" if topic == number["ship"] else topic for topic in topics))
            given += [(letter.id, coder, topic) for topic in topics]
    page.get_by_role("link", name="See the results").press("Enter")

    codes = pd.DataFrame(given, columns=["id", "coder", "code"])
    results = open_analysis(named).validate(codes).set_index("topic")
    expect(page.locator("#coded-by")).to_contain_text(f"{SIZE} documents coded by")
    assert hostile in page.inner_text("#coded-by")
    expect(page.locator("#validated tbody tr")).to_have_count(4)
    for row in page.locator("#validated tbody tr").all():
        own, cells = results.loc[int(row.locator(".tag").inner_text())], row.locator("td").all_inner_texts()
        assert cells[1].split("\n") == [percent(own.prevalence), f"{percent(own.low)} to {percent(own.high)}"]
        for cell, value in zip(cells[2:4], (own.precision, own.recall), strict=True):
            assert cell.split("\n")[0] == ("–" if pd.isna(value) else percent(value))

    files = {
        name: pd.read_csv(downloaded(page.get_by_text(f"{name}.csv"))) for name in ("codes", "validation", "codebook")
    }
    assert set(files["codes"].coder) == {hostile, f"'{FORMULA}"}
    assert files["validation"].prevalence.tolist() == pytest.approx(results.prevalence.tolist(), abs=1e-4)
    for name in ("validation", "codebook"):
        assert {hostile, f"'{FORMULA}"} < set(files[name].name)
    page.select_option("#by", "group")
    expect(page.locator("#validated")).to_contain_text("north")


def test_codes_survive_a_restart_and_can_be_changed_but_not_skipped(visit, serve, folder):
    page = visit(workbench := serve(folder), "view=coding&coder=A")
    page.keyboard.press("Enter")
    expect(page.locator("#given")).to_contain_text("Give a code first")
    code(page, 1, 2)
    workbench.stop()
    page.keyboard.type("1\n\n")
    expect(page.locator("#notice")).to_contain_text("Not saved")
    assert page.inner_text("h2") == "Document 2 of 100"

    page = visit(serve(folder), "view=coding&coder=A&at=50")
    assert page.inner_text("h2") == "Document 2 of 100"
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".codes :checked")).to_have_count(2)
    code(page, 1)
    page.go_back()
    expect(page.locator("#given")).to_contain_text("Coded as 2: ")


def test_a_phone_codes_by_touch(visit, serve, folder):
    page = visit(serve(folder), "view=coding&coder=A&size=1", 390)
    page.locator(".codes label").first.tap()
    page.get_by_label("Other").tap()
    expect(page.locator("#given")).to_have_text("Coded as Other")
    page.get_by_role("button", name="Next").tap()
    expect(page.locator("h2")).to_have_text("The sample is coded")


def test_the_file_says_that_coding_needs_the_workbench(visit, folder):
    assert "polytopic serve DIR" in visit(folder, "view=coding").inner_text("main")
