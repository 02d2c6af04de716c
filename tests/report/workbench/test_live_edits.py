import pytest
from playwright.sync_api import expect

from polytopic.analysis import open_analysis
from polytopic.cli import main


def enter(page, field, text):
    """Type into a field and press Enter, and wait for the edit."""
    page.evaluate("document.getElementById('notice').replaceChildren()")
    page.fill(field, text)
    page.press(field, "Enter")
    expect(page.locator("#notice")).to_contain_text("aved.", timeout=60_000)


def test_edits_show_at_once_and_survive_a_restart(visit, serve, folder, hostile):
    page = visit(workbench := serve(folder), "topic=3")
    enter(page, "#name", hostile)
    enter(page, "#description", "=SUM(A1:A9)")
    enter(page, "#merge", "1")
    expect(page.locator("h2")).to_have_text(f"Topic 1: {hostile}")
    share = open_analysis(folder).topics.set_index("topic").share[1]
    assert f"Share {share:.1%}" in page.inner_text(".facts")
    workbench.stop()
    enter(page, "#name", "Too late")
    expect(page.locator("#notice")).to_contain_text("Not saved. The workbench has stopped")

    for source in (folder, serve(folder)):
        page = visit(source, "topic=3")
        assert (page.inner_text("h2"), page.input_value("#description")) == (f"Topic 1: {hostile}", "=SUM(A1:A9)")
    enter(page, "#name", "")
    assert open_analysis(folder).names == {}


@pytest.mark.filterwarnings("ignore:The parts")
def test_a_split_keywords_and_a_drop_are_undone_in_turn(visit, serve, folder, number):
    page = visit(serve(folder), f"topic={number['farm']}")
    enter(page, "#parts", "2")
    expect(page.locator("#notice .tag")).to_have_text("4")
    enter(page, "#keywords", "slavery, café")
    page.get_by_role("button", name="Drop").dblclick()
    expect(page.locator("h2")).to_have_text("All the topics")
    topics = open_analysis(folder).topics.sort_values("share", ascending=False)
    assert sorted(topics.topic) == sorted({*range(5)} - {number["farm"]})
    shown = page.locator("#list tbody td:nth-child(3)").all_inner_texts()
    assert shown == [f"{share:.1%}" for share in topics.share]

    page.get_by_role("link", name="Edits (3)").click()
    for left in (2, 1, 0):
        page.locator("#undo").press("Enter")
        expect(page.locator(".steps li")).to_have_count(left)
    assert open_analysis(folder).topics.topic.tolist() == [0, 1, 2, 3]


def test_passing_through_the_fields_edits_nothing(visit, serve, folder):
    (found := open_analysis(folder)).describe({0: "Two\nlines"})
    found.save(folder, force=True)
    page = visit(serve(folder), "topic=0")
    page.press("#name", "Tab")
    page.press("#description", "Tab")
    enter(page, "#name", "Last")
    expect(page.get_by_role("link", name="Edits (2)")).to_be_visible()


def test_keywords_add_a_topic(visit, serve, folder):
    page = visit(serve(folder), "view=topics")
    page.fill("#new-name", "Slavery")
    enter(page, "#new-keywords", "slavery")
    expect(page.locator("#list")).to_contain_text("Slavery")
    assert open_analysis(folder).names == {4: "Slavery"}


def test_two_tabs_and_a_command_lose_no_edit(visit, serve, folder):
    workbench = serve(folder)
    first, second = visit(workbench, "topic=0"), visit(workbench, "topic=1", beside=True)
    enter(first, "#name", "First")
    assert main(["edit", str(folder), "--name", "2=Command"]) == 0
    enter(second, "#name", "Second")
    first.locator("#undo-last").dispatch_event("click")
    expect(first.locator("#notice")).to_contain_text("Not saved")
    expect(first.get_by_role("link", name="Edits (3)")).to_be_visible()
    assert open_analysis(folder).names == {0: "First", 1: "Second", 2: "Command"}


def test_what_is_being_typed_outlasts_another_change_and_back(visit, serve, folder):
    page = visit(serve(folder), "view=topics")
    page.evaluate("location.hash = 'topic=0'")
    page.locator("#name").press_sequentially("Half a na")
    assert main(["edit", str(folder), "--merge", "1,2"]) == 0
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".facts")).to_contain_text("of 3 by size")
    page.keyboard.type("me")
    page.go_back()
    expect(page.locator("#list")).to_contain_text("Half a name")
    expect(page.get_by_role("link", name="Edits (2)")).to_be_visible()
    assert open_analysis(folder).names == {0: "Half a name"}
