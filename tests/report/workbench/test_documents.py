import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from polytopic.analysis import fit_topics, open_analysis

OPEN_ALL = "document.querySelectorAll('details').forEach((fold) => { fold.open = true; })"


@pytest.fixture(scope="module")
def shares(original, letters):
    """The letters, with Python's shares. A letter's row is its index."""
    return letters.join(open_analysis(original).documents.filter(like="topic_"))


def listed(page):
    """The rows of a list, and their shares as they are shown."""
    page.locator("#total").wait_for()
    links = page.locator(".documents .title").evaluate_all("all => all.map((one) => one.hash)")
    rows = [int(re.search(r"document=(\d+)", link)[1]) for link in links]
    return rows, page.locator(".documents .about strong").all_inner_texts()


def whole_text(page):
    return " ".join(page.locator("#text .words").all_inner_texts())


def tab_to(page, target):
    for _ in range(150):
        if target.evaluate("one => one === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}.")


def test_the_keyboard_leads_from_a_peak_to_a_document(visit, source, shares, number, hostile):
    topic = number["ship"]
    page = visit(source, f"topic={topic}")
    tab_to(page, page.get_by_role("link", name="Read the documents of its peak"))
    page.keyboard.press("Enter")
    (rows, shown), own = listed(page), shares[f"topic_{topic}"]
    peak = own[shares.date == "2017-03-13"].sort_values(ascending=False, kind="stable")
    assert "2017-03-13" in page.inner_text("h2")
    assert rows[:3] == peak.index[:3].tolist()
    assert set(rows) <= set(peak.index)
    assert shown == [f"{own[row]:.1%}" if own[row] >= 0.00095 else f"{own[row]:.2%}" for row in rows]

    tab_to(page, link := page.locator(".documents .title").first)
    page.keyboard.press("Enter")
    expect(page.locator("h2")).to_have_text(hostile + "ship")
    expect(page.locator("h2")).to_be_focused()
    assert shares.id[rows[0]] in page.inner_text(".spans")
    assert page.locator(".mixture .number").first.inner_text() == f"{peak.iloc[0]:.1%}"
    if hasattr(source, "url"):
        assert whole_text(page) == shares.text[rows[0]].strip()
        assert (
            page.locator(".passage.chosen .tag").all_inner_texts()
            == [str(topic)] * page.locator(".passage .tag").count()
            != []
        )
        assert set(page.locator(".documents .title").all_inner_texts()) == {hostile + "ship"}
    else:
        assert "polytopic serve DIR" in page.inner_text("#text")
    page.go_back()
    expect(link).to_be_focused()


def test_a_point_of_a_trend_opens_its_documents(visit, serve, folder, shares, number):
    page = visit(serve(folder), f"topic={number['farm']}&step=1")
    for key in ("Home", "ArrowRight", "Enter"):
        page.locator("svg.time").press(key)
    assert set(shares.date[listed(page)[0]]) == {"2017-01-09"}
    assert page.inner_text("#total").startswith(f"{(shares.date == '2017-01-09').sum()} documents")


def test_a_theme_opens_and_lists_its_documents(visit, source, folder, shares):
    page, found = visit(source), open_analysis(folder)
    label = page.locator(".theme h3 a").first.inner_text()
    page.locator(".theme h3 a").first.click()
    expect(page.locator("h2")).to_have_text(f"Theme: {label}")
    members = found.themes().index[found.themes().map(found.theme_labels()) == label]
    assert sorted(map(int, page.locator(".table .tag").all_inner_texts())) == members.tolist()
    page.get_by_role("link", name="List the documents").click()
    own = shares[[f"topic_{topic}" for topic in members]].sum(axis=1)
    assert own[listed(page)[0][:5]].tolist() == pytest.approx(own.nlargest(5).tolist(), abs=1e-6)


def test_filters_narrow_a_list_and_stay_in_the_address(visit, source, shares):
    page = visit(source, "view=documents")
    page.get_by_label("team").select_option(label="north")
    expect(page.locator("h2")).to_contain_text("north")
    page.get_by_label("subject").select_option(label="bank")
    page.reload()
    rows, wanted = listed(page)[0], shares.query("team == 'north' and subject == 'bank'").index
    assert rows
    assert set(rows) <= set(wanted)
    if hasattr(source, "url"):
        assert page.inner_text("#total") == f"{len(wanted)} documents."
        while page.get_by_role("link", name="Next").count():
            page.get_by_role("link", name="Next").click()
            expect(page.locator(".documents")).to_have_attribute("start", str(len(rows) + 1))
            rows += listed(page)[0]
        assert sorted(rows) == wanted.tolist()


def test_a_search_lists_the_documents_with_the_word(visit, serve, folder, shares):
    page = visit(serve(folder), "q=slavery")
    page.get_by_role("link", name="Read the documents with these words").click()
    rows, wanted = listed(page)[0], shares.index[shares.text.str.contains("slavery")]
    assert page.inner_text("#total") == f"{len(wanted)} documents."
    assert set(rows) <= set(wanted)
    page.locator(".documents .title").first.click()
    expect(page.locator("#text mark")).to_have_text(["slavery"] * shares.text[rows[0]].count("slavery"))


def test_a_word_that_the_model_does_not_count_is_found_and_marked(visit, serve, folder, letters):
    page = visit(serve(folder), "view=documents&words=Theirs")
    assert page.inner_text("#total") == f"{len(letters)} documents."
    assert set(page.locator("mark").all_inner_texts()) == {"theirs"}


def test_documents_without_ids_are_called_by_their_titles(visit, letters, tmp_path):
    titled = letters[["text"]].assign(Headline=[f"Letter {row} on {one}s" for row, one in letters.subject.items()])
    fit_topics(titled, topics=4).save(tmp_path / "titled")
    page = visit(tmp_path / "titled", "topic=0")
    expect(page.locator(".example h4")).to_have_text([re.compile(r"^Letter \d+ on farms$")] * 5)
    assert page.locator(".example .about").all_inner_texts() == [""] * 5


def test_a_list_downloads_with_a_formula_as_text(visit, serve, folder, downloaded, hostile):
    page = visit(serve(folder), "view=documents&group=%3DSUM(A1:A9)")
    table = pd.read_csv(downloaded(page.get_by_text("↓ CSV")))
    assert table[["title", "group"]].to_numpy().tolist() == [[hostile + "ship", "'=SUM(A1:A9)"]]


@pytest.mark.parametrize("fate", ["moved", "changed"])
def test_an_input_that_is_not_the_fitted_one_is_named_and_not_shown(visit, serve, folder, letters, tmp_path, fate):
    table = folder.with_name("letters.csv")
    moved = table.rename(tmp_path / "elsewhere.csv")
    if fate == "changed":
        letters.assign(text=[f"Replaced {row}. farma shipb" for row in letters.index]).to_csv(table, index=False)
    workbench = serve(folder)
    for address in ("document=5", "view=documents", "view=coding&coder=A"):
        shown = visit(workbench, address).inner_text("main")
        assert re.search(r"letters\.csv.*read_texts", shown), shown
        assert "Replaced" not in shown
    page = visit(workbench, "view=documents&words=unheard")
    assert "needs the texts" in page.inner_text(".problem")
    page.fill("#words", "")
    page.press("#words", "Enter")
    expect(page.locator("#total")).to_have_text(f"{len(letters)} documents.")
    (found := open_analysis(folder)).read_texts(moved)
    with found.serve(block=False) as workbench:
        assert whole_text(visit(workbench, "document=5")) == letters.text[5].strip()


@pytest.mark.parametrize(
    ("source", "width"), [("workbench", 1280), ("workbench", 390), ("file", 390)], indirect=["source"]
)
def test_every_view_of_documents_fits_and_is_accessible(visit, source, send, key, root, width):
    if not (axe := root / "node_modules" / "axe-core" / "axe.min.js").exists():
        pytest.skip("needs axe-core: run npm ci")
    views = ["theme=0", "view=documents&topic=1", "view=validation"]
    if hasattr(source, "url"):
        for coder in "AB":
            turn = {"key": key, "coder": coder}
            row = re.search(r'"row":(\d+)', send(source.url, "/api/sample", turn | {"size": 5}).text)[1]
            send(source.url, "/api/code", turn | {"row": int(row), "codes": [0], "offered": [0, 1, 2, 3]})
        send(source.url, "/api/edit", {"key": key, "version": "", "names": {0: "Named"}})
        views += ["topic=1", "view=topics", "view=coding", "view=coding&coder=A", "view=edits"]
    page = visit(source, "view=documents&topic=1", width)
    page.evaluate(axe.read_text(encoding="utf-8"))
    for view in [page.locator(".documents .title").first.get_attribute("href")[1:], *views]:
        page.evaluate("(view) => new Promise((done) => { onhashchange = done; location.hash = view + '&'; })", view)
        page.locator("main:not([aria-busy])").wait_for()
        page.evaluate(OPEN_ALL)
        assert "cannot be shown" not in page.inner_text("main"), view
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
        faults = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((found) => found.violations)")
        assert [(view, fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []
