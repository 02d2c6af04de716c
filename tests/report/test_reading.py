import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from polytopic.analysis import fit_topics, open_analysis
from polytopic.cli import main
from polytopic.simulate import simulate_lda

VIEWS = ["", "view=topics", "view=time", "view=groups", "view=method", "view=edits", "q=slavery"]
OPEN_ALL = "document.querySelectorAll('details').forEach((fold) => { fold.open = true; })"


def test_an_example_says_which_document_it_is_and_shows_the_topic(show, report, found, letters, number, hostile):
    page = show(report, f"topic={number['bank']}")
    documents, weeks = found.documents.set_index("id"), set()
    assert page.locator(".example").count() == 5
    for example in page.locator(".example").all():
        name, week, team = re.match(
            r"id\s(\S+) · week\s(\S+) · team\s(\S+)", example.locator(".about").inner_text()
        ).groups()
        letter = letters.set_index("id").loc[name]
        assert (letter.date, letter.team, hostile + "bank") == (week, team, example.locator("h4").inner_text())
        share = documents.loc[name, f"topic_{number['bank']}"]
        assert f"{share:.1%} of the whole document" in example.inner_text()
        excerpt = example.locator("blockquote").inner_text()
        assert f". {excerpt} " in letter.text
        assert excerpt.endswith(".")
        assert example.locator("mark", has_text="bank").count() >= 10
        weeks.add(week)
    assert len(weeks) == 5


def test_only_web_addresses_are_links(show, report, number):
    page = show(report, f"topic={number['farm']}")
    assert "javascript:alert(3)" in page.inner_text("#detail")
    assert page.locator("a:not([href^='#'])").count() == 0
    page = show(report, f"topic={number['ship']}")
    assert page.locator(".example .about a").first.get_attribute("href") == "https://example.org/letters"


def test_the_address_and_the_title_name_the_topic(show, report):
    page = show(report, "topic=2")
    assert page.title().startswith(page.inner_text("#detail h2"))
    assert page.title().startswith("Topic 2: ")
    assert "There is no topic 99" in show(report, "topic=99").inner_text("main")


def test_the_focus_follows_a_choice_and_comes_back(show, report):
    page = show(report, "view=topics")
    link = page.locator("#list a").nth(2)
    link.press("Enter")
    expect(page.locator("#detail h2")).to_be_focused()
    page.go_back()
    expect(link).to_be_focused()


def test_on_a_phone_a_tapped_topic_comes_into_view_and_a_tap_gives_values(show, report):
    page = show(report, "", 390)
    page.locator(".theme a").last.tap()
    expect(page.locator("#detail h2")).to_be_in_viewport()
    assert not [word for word in page.locator(".halves svg text").all_text_contents() if "…" in word]
    assert min(page.locator("svg text").evaluate_all("all => all.map(one => one.getBoundingClientRect().height)")) >= 12
    page.locator("svg.time").tap()
    expect(page.locator(".readout")).to_contain_text("week of 2017-")


@pytest.mark.parametrize(("width", "theme", "paper"), [(1280, "light", "255, 255, 255"), (390, "dark", "27, 32, 43")])
def test_every_view_fits_and_is_accessible(show, report, root, width, theme, paper):
    if not (axe := root / "node_modules" / "axe-core" / "axe.min.js").exists():
        pytest.skip("needs axe-core: run npm ci")
    page = show(report, "", width)
    page.emulate_media(color_scheme=theme)
    expect(page.locator("svg.time > rect").first).to_have_css("fill", f"rgb({paper})")
    page.evaluate(axe.read_text(encoding="utf-8"))
    for view in VIEWS:
        page.evaluate("(view) => new Promise((done) => { onhashchange = done; location.hash = view + '&'; })", view)
        page.evaluate(OPEN_ALL)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
        faults = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((found) => found.violations)")
        assert [(view, fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []


@pytest.mark.filterwarnings("ignore:2 of 3 terms get no test")
def test_two_groups_are_compared_as_effects_compares_them(show, report, found, number, downloaded, hostile):
    page = show(report, "view=groups")
    page.select_option("#a", "south")
    page.select_option("#b", "north")
    page.reload()
    ranked = pd.read_csv(downloaded(page.get_by_label("Download as CSV: south against north", exact=True)))
    effects = found.effects("team", baseline="north").query("term == 'team: south'").set_index("topic")
    assert ranked.topic.iloc[-1].startswith(f"{number['bank']}: ")
    assert ranked.difference.iloc[-1] == pytest.approx(effects.estimate[number["bank"]], abs=1e-4)
    assert ranked.low.iloc[-1] < ranked.difference.iloc[-1] < ranked.high.iloc[-1] < 0
    assert hostile in page.inner_text("main")


def test_a_group_of_one_takes_little_colour(show, report):
    grid = show(report, "view=groups").get_by_role("table", name="Shares by group")
    depths = grid.locator("tr").evaluate_all("rows => rows.map(row => [...row.cells].map(one => one.style.background))")
    deepest = pd.DataFrame(depths).map(lambda colour: float(colour.split(",")[-1].strip(" )") or 0)).max()
    assert deepest[4:].max() < 0.1


def test_tables_sort_both_ways_and_show_it(show, report, found):
    page = show(report, "view=topics")
    head = page.locator("#list th", has_text="Coherence")
    order = found.topics.sort_values("coherence", ascending=False).topic.astype(str).tolist()
    for direction, expected in [("descending", order), ("ascending", order[::-1])]:
        head.locator("button").click()
        assert head.get_attribute("aria-sort") == direction
        assert page.locator("#list .tag").all_text_contents() == expected


def test_charts_download_with_users_text_as_text(show, report, number, downloaded, hostile):
    page = show(report, f"topic={number['ship']}")
    assert page.locator("figure").count() == page.get_by_text("↓ SVG").count() == 4
    figure = page.locator("figure[aria-label$='by group']")
    assert {"'=SUM(A1:A9) (1)", f"{hostile} (1)"} < set(pd.read_csv(downloaded(figure.get_by_text("CSV"))).group)
    picture = ElementTree.parse(downloaded(figure.get_by_text("SVG"))).getroot()
    assert len(picture.findall(".//{http://www.w3.org/2000/svg}circle")) == 4 + 2  # The key has two.
    assert f"{hostile} (1)" in picture.itertext()


def test_the_method_says_how_the_text_was_prepared(show, report, found):
    method = show(report, "view=method").inner_text("#method")
    assert "stop words" in method
    assert f"{len(found.words)} words" in method


@pytest.mark.filterwarnings("ignore:.*topic")
@pytest.mark.parametrize("n_topics", [1, 200])
def test_few_or_many_topics_fit_a_phone_and_print_whole(show, n_topics):
    counts = simulate_lda(1000, n_words=1000, n_topics=20, length=50, random_state=0).counts
    page = show(fit_topics(counts, vocab=[f"w{n}" for n in range(1000)], topics=n_topics), "view=topics", 390)
    assert page.locator("#map circle").count() == n_topics
    assert page.locator("#list tbody tr").count() == min(n_topics, 100)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    clipping = (
        "[...document.querySelectorAll('main div')].filter((one) => getComputedStyle(one).overflowY !== 'visible')"
    )
    printed = page.locator("#list tbody tr:visible").count(), page.evaluate(clipping)
    page.emulate_media(media="null")
    assert printed == (n_topics, [])
    page.locator("#list a").first.tap()
    expect(page.locator(".example").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_downloaded_edits_are_applied_and_the_new_report_shows_them_and_stability(show, write, downloaded, tmp_path):
    found = fit_topics(write(120, ["farm", "ship", "bank", "war"]), topics=4)
    found.save(folder := tmp_path / "topics")
    page = show(folder / "report.html", "topic=2")
    assert "Stability" not in page.inner_text("#detail")
    page.fill("#name", "Trade")
    page.fill("#merge", "1")
    page.get_by_role("link", name="Edits (2)").click()
    assert main(["edit", str(folder), "--from", str(downloaded(page.get_by_text("Download edits.json")))]) == 0

    stability = (found := open_analysis(folder)).stability(refits=1)
    page = show(found, "q=trade")
    assert page.inner_text("#detail h2") == "Topic 1: Trade"
    assert f"Stability {stability[1]:.2f}" in page.inner_text("#detail")
    assert page.get_by_role("link", name="Edits").count() == 0
    assert sorted(show(found, "view=topics").locator("#list .tag").all_text_contents()) == ["0", "1", "3"]


def test_the_map_has_a_legend_of_its_colours(show, report, found):
    page, fills = show(report, "view=topics"), "all => all.map((one) => one.getAttribute('fill'))"
    assert sorted(page.locator("#map .legend text").all_text_contents()) == sorted(found.theme_labels())
    keys, circles = (set(page.locator(f"#map {part}").evaluate_all(fills)) for part in (".legend rect", "circle"))
    assert keys == circles
