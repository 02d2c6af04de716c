"""Edits in the file, which the browser keeps until `polytopic edit --from` has applied them."""

import json

import pytest
from playwright.sync_api import expect

from polytopic.analysis import open_analysis
from polytopic.cli import main


@pytest.fixture
def page(visit, folder):
    yield (page := visit(folder))
    page.evaluate("localStorage.clear()")


def open_anew(page, address):
    page.evaluate("(address) => { location.hash = address; }", address)
    page.reload()
    return page


@pytest.fixture
def download(page, downloaded):
    return lambda: downloaded(open_anew(page, "view=edits").get_by_text("Download edits.json"))


def test_edits_are_kept_and_download(page, download, key, hostile):
    open_anew(page, "topic=1").fill("#name", hostile)
    page.fill("#description", "Ships")
    page.fill("#merge", "3, 77")
    assert "There is no topic 77" in page.inner_text(".editor")
    assert open_anew(page, "topic=1").inner_text("h2") == f"Topic 1: {hostile}"
    assert open_anew(page, "topic=3").input_value("#merge") == "1"
    edits = json.loads(download().read_text(encoding="utf-8"))
    assert edits.pop("id")
    assert edits == {"model": key, "names": {"1": hostile}, "descriptions": {"1": "Ships"}, "merges": [[1, 3]]}
    for left in (2, 1, 0):
        page.get_by_text("Remove").first.click()
        expect(page.locator("main li")).to_have_count(left)


def test_typing_one_merge_leaves_another_alone(page):
    open_anew(page, "topic=1").fill("#merge", "2")
    open_anew(page, "topic=3").locator("#merge").press_sequentially("17")
    assert open_anew(page, "topic=1").input_value("#merge") == "2"


def test_edits_typed_after_a_download_stay_and_undone_ones_do_not_return(page, download, folder):
    open_anew(page, "topic=0").fill("#name", "Early")
    file = download()
    open_anew(page, "topic=1").fill("#name", "Late")
    assert main(["edit", str(folder), "--from", str(file)]) == main(["edit", str(folder), "--undo"]) == 0
    assert open_anew(page, "topic=0").input_value("#name") == ""
    assert json.loads(download().read_text(encoding="utf-8"))["names"] == {"1": "Late"}


def test_a_name_is_cleared_even_while_its_download_waits(page, download, folder):
    open_anew(page, "topic=0").fill("#name", "Mistake")
    file = download()
    open_anew(page, "topic=0").fill("#name", "")
    page.reload()
    assert main(["edit", str(folder), "--from", str(file)]) == 0
    assert "Mistake" not in open_anew(page, "topic=0").inner_text("h2")
    assert main(["edit", str(folder), "--from", str(download())]) == 0
    assert open_analysis(folder).names == {}
    assert open_anew(page, "view=edits").locator("main li").count() == 0


def test_a_merge_keeps_both_names_and_the_links_to_either_topic(page, download, folder):
    open_anew(page, "topic=1").fill("#name", "Ships")
    open_anew(page, "topic=3").fill("#name", "Moons")
    page.fill("#merge", "1")
    file = download()
    assert "to be called “Ships + Moons”" in page.inner_text("main")
    open_anew(page, "topic=3").fill("#description", "Typed later")
    assert main(["edit", str(folder), "--from", str(file)]) == 0
    assert open_anew(page, "topic=3").inner_text("h2") == "Topic 1: Ships + Moons"
    assert page.input_value("#description") == "Typed later"
    assert open_anew(page, "view=time&topics=1,3").locator(".chip").all_inner_texts() == ["1: Ships + Moons"]
    assert open_anew(page, "view=documents&topic=3").inner_text("h2") == "Documents of topic 1: Ships + Moons"
