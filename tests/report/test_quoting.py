"""What a reader would copy into a paper: peaks, ranges, counts and downloaded charts. And how the page looks."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from polytopic.analysis import fit_topics

pytestmark = pytest.mark.filterwarnings("ignore:.*documents (have no date|are empty)")


@pytest.fixture(scope="module")
def pooled(write):
    """Two documents a year for 150 years, so that a point of a trend is five years."""
    years = np.random.default_rng(0).permutation(np.repeat(range(1850, 2000), 2))
    return fit_topics(write(300, ["farm", "ship", "bank", "moon", "coal"], year=years), time="year", topics=5)


def test_the_peak_is_the_highest_point_in_python_in_the_sentence_and_in_the_chart(show, pooled):
    documents, page = pooled.documents, show(pooled)
    years, topics = documents.year.astype(int), pooled.topics
    for topic in topics.itertuples():
        shares = documents[f"topic_{topic.topic}"].astype(float)
        by_year, by_point = shares.groupby(years).mean(), shares.groupby(years // 5 * 5).mean()
        first = by_point.idxmax()
        assert (topic.peak_span, int(topic.peak)) == (f"{first}–{first + 4}", by_year.loc[first : first + 4].idxmax())
        for step, label, share in [(5, topic.peak_span, by_point.max()), (1, by_year.idxmax(), by_year.max())]:
            page.evaluate("(hash) => { location.hash = hash; }", f"topic={topic.topic}&step={step}")
            expect(page.locator(".verdict")).to_contain_text(re.compile(f"Its peak was in {label}.* was {share:.1%} "))
            line = re.findall(r"([\d.]+),([\d.]+)", page.get_attribute("svg.time .line", "d"))
            ring = [float(page.get_attribute(".peak circle", name)) for name in ("cx", "cy")]
            assert ring[1] == pytest.approx(min(float(y) for _, y in line), abs=0.06)
            assert min(np.hypot(*(np.array(line, float) - ring).T)) < 0.1
    page = show(pooled, "view=topics")
    assert all(span in page.inner_text("#list") for span in topics.peak_span)


def test_a_point_opens_its_documents_by_key_and_by_click_but_not_by_a_tap(show, pooled):
    first = int(pooled.topics.peak_span[0][:4])
    for act in (lambda page: page.press("svg.time", "Enter"), lambda page: page.click(".peak circle", force=True)):
        act(page := show(pooled, "topic=0"))
        expect(page).to_have_url(re.compile(f"#view=documents&topic=0&from={first}&step=5$"))
    page = show(pooled, "topic=0", 390)
    page.tap("svg.time", position={"x": 43, "y": 100})
    assert page.url.endswith("#topic=0")
    expect(page.get_by_role("link", name="Read the documents of 1850–1854")).to_be_visible()


def test_a_range_of_weeks_ends_on_its_last_day(show, report):
    page = show(report, "view=time")
    assert "from 2017-01-02 to 2017-03-26" in page.inner_text("header")
    ranges = re.findall(r"(\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d)", page.inner_text("main"))
    assert len(ranges) >= 4
    assert {(pd.Timestamp(first).day_name(), pd.Timestamp(last).day_name()) for first, last in ranges} == {
        ("Monday", "Sunday")
    }


def test_a_range_of_hours_ends_on_its_last_minute(show, write):
    times = pd.date_range("2021-03-04 08:00", periods=96, freq="5min").astype(str)
    page = show(fit_topics(write(96, at=times), time="at", period="hour", topics=3), "view=time")
    assert "2021-03-04 14:00 to 2021-03-04 15:59 (24 documents)" in page.inner_text("#a")


def test_every_document_that_is_not_drawn_is_counted(show, write, downloaded):
    frame = write(144, year=["2019", "2020"] * 72)
    frame.loc[:40, "text"], frame.loc[39:43, "year"] = "", ""
    page = show(fit_topics(frame, time="year", topics=3), "topic=0")
    assert "Not drawn: 44 documents (3 without a date and 41 without words to count)" in page.inner_text("main")
    assert pd.read_csv(downloaded(page.get_by_label("CSV: Topic 0 over time"))).documents.sum() == 144 - 44


def test_bands_lie_under_all_the_lines_and_can_be_taken_away(show, report):
    page = show(report, "view=time&topics=0,1,2")
    kinds = page.locator("svg.time :is(.band, .line)").evaluate_all("all => all.map((one) => one.classList[0])")
    assert kinds == ["band"] * 3 + ["line"] * 3
    page.uncheck("#bands")
    expect(page.locator("svg.time .band")).to_have_count(0)
    assert page.locator("svg.time .line").count() == 3


def test_the_comparison_of_times_names_its_own_unit(show, write):
    years = np.repeat(range(2000, 2012), 20)
    found = fit_topics(
        write(240, year=years, ruler=[f"r{year}{n % 2}" for n, year in enumerate(years)]),
        time="year",
        group="ruler",
        topics=3,
    )
    findings = found._findings
    of_times, of_groups = (unit.describe(findings.has_words) for unit in (findings.time_unit, findings.unit))
    assert of_times != of_groups
    text = show(found, "view=time").locator("section", has_text="What rose").inner_text()
    assert of_times in text
    assert of_groups not in text


def test_a_downloaded_chart_stands_alone_and_has_a_name_of_its_own(show, report, found, number):
    def saved(address, title):
        page = show(report, address)
        page.emulate_media(color_scheme="dark")
        with page.expect_download() as download:
            page.get_by_label(f"Download as SVG: {title}").click()
        text = download.value.path().read_text(encoding="utf-8")
        assert "var(" not in text
        drawn = ElementTree.fromstring(text).iter("{http://www.w3.org/2000/svg}text")
        return download.value.suggested_filename, [one.text for one in drawn]

    topic, name = number["ship"], found.topics.name[number["ship"]]
    charts = {
        (f"topic={topic}", f"Topic {topic} over time"): {
            f"Topic {topic} over time: {name}",
            "Share of the documents",
            "95% interval",
            "peak",
        },
        (f"topic={topic}", "Frequent"): {f"Frequent words of topic {topic}: {name}", "Word", "Share of the topic"},
        (f"topic={topic}", f"Topic {topic} by group"): {
            "Share of the documents, by team",
            "The share of all the documents",
        },
        ("view=groups&a=north&b=south", "north"): {
            "north against south",
            "Difference, in percentage points",
            "Clearly more in south",
        },
        ("view=time&topics=0,1", "Topics side"): {"Topics 0 and 1 over time"},
        ("view=time&topics=0,2", "Topics side"): {"Topics 0 and 2 over time"},
    }
    files = [saved(*chart) for chart in charts]
    assert all(words <= set(texts) for words, (_, texts) in zip(charts.values(), files, strict=True))
    assert len({name for name, _ in files}) == len(charts)


def test_differences_are_ordered_by_size(show, report, found, downloaded):
    page = show(report, "view=time")

    def drawn(order):
        page.select_option("#order", label=order)
        page.reload()
        return pd.read_csv(downloaded(page.locator("figure", has=page.locator("#order")).get_by_text("CSV")))

    assert not drawn("direction").difference.abs().is_monotonic_decreasing
    assert drawn("size of the difference").difference.abs().is_monotonic_decreasing
    numbers = drawn("size of the topic").topic.str.split(":").str[0].astype(int)
    assert numbers.tolist() == found.topics.sort_values("share", ascending=False).topic.tolist()


def test_a_double_click_removes_one_chip(show, report):
    page = show(report, "view=time&topics=0,1,2")
    page.locator(".chip").first.dblclick(delay=100, position={"x": 20, "y": 10})
    assert page.url.endswith("topics=1,2")


def test_text_and_charts_follow_the_browsers_font_size(show, report):
    def heights():
        page.reload()
        parts = "h2", "p.quiet", "button.small", "svg.time text"
        return np.array([page.evaluate(FIRST_LINE, part) for part in parts])

    page = show(report, "topic=0")
    usual, browser = heights(), page.context.new_cdp_session(page)
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 24}})
    try:
        np.testing.assert_allclose(heights() / usual, 1.5, rtol=0.08)
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
    finally:
        browser.send("Page.setFontSizes", {"fontSizes": {"standard": 16}})


FIRST_LINE = """(part) => {
    const range = new Range();
    range.selectNodeContents(document.querySelector(part));
    return range.getClientRects()[0].height;
}"""
