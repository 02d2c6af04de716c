import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from polytopic.analysis import fit_topics


def centres(locator):
    return np.array(
        locator.evaluate_all("all => all.map(one => one.getBoundingClientRect()).map(r => r.x + r.width / 2)")
    )


@pytest.mark.parametrize("width", [1280, 390])
def test_each_axis_label_stands_under_its_own_point(show, report, number, letters, width):
    page = show(report, f"topic={number['ship']}", width)
    chart = page.locator("svg.time")
    assert "Each point is one week" in chart.text_content()
    points = dict(zip(sorted(set(letters.date)), centres(chart.locator(".point")), strict=True))
    labels = dict(
        zip(chart.locator(".tick text").all_text_contents(), centres(chart.locator(".tick text")), strict=True)
    )
    assert len(labels.keys() & points.keys()) >= 2
    assert all(labels[week] == pytest.approx(points[week], abs=1) for week in labels.keys() & points.keys())
    assert centres(chart.locator(".tick line")) == pytest.approx(list(labels.values()), abs=1)
    assert np.diff(list(labels.values())).min() > chart.locator(".tick text").first.bounding_box()["width"]


def test_a_period_with_one_document_is_uncertain_and_sets_neither_peak_nor_scale(show, report, number):
    page = show(report, f"topic={number['ship']}")
    assert "Its peak was in the week of 2017-03-13" in page.inner_text("#detail")
    chart = page.locator("svg.time")
    assert chart.locator(".point.thin").count() == 1
    assert max(float(label[:-1]) for label in chart.locator("> text").all_text_contents() if "%" in label) <= 50
    chart.locator(".point.thin").hover(force=True)
    expect(chart.locator(".readout")).to_contain_text("week of 2017-01-23 · 1 document, so uncertain")


def test_arrow_keys_read_the_values_and_an_empty_week_is_blank(show, report, found, number):
    chart = show(report, f"topic={number['ship']}").locator("svg.time")
    chart.press("Home")
    chart.press("ArrowRight")
    share = found.shares_over_time.loc["2017-01-09", f"topic_{number['ship']}"]
    assert f"2017-01-09 · 26 documents; Share {share:.1%} (" in chart.get_attribute("aria-valuetext")
    for _ in range(4):
        chart.press("ArrowRight")
    assert "0 documentsSharenone" in chart.locator(".readout").text_content()
    assert chart.locator(".band").get_attribute("d").count("M") == 3


def test_a_birth_is_told_and_drawn_and_counts_as_rising(show, report, number):
    page = show(report, f"topic={number['moon']}")
    assert "Born in the week of 2017-02-20" in page.inner_text("#detail")
    assert "Words over time" in page.inner_text("#detail")
    assert page.locator(".birth").count() == 1
    page = show(report)
    assert "moon" in page.locator(".findings li", has_text="Rose most").inner_text()


def test_topics_side_by_side_are_in_the_address(show, report, number):
    page = show(report, f"view=time&topics={number['farm']}")
    page.select_option("#added", str(number["moon"]))
    page.click("#add")
    expect(page.locator("svg.time .band")).to_have_count(2)
    page.reload()
    assert page.url.endswith(f"topics={number['farm']},{number['moon']}")
    page.locator(".chip").first.click()
    expect(page.locator("svg.time .band")).to_have_count(1)


def test_a_topic_from_an_update_is_measured_before_it_too(show, write):
    found = fit_topics(write(90, year=[2019, 2020] * 45), time="year")
    found.update(write(120, ["farm", "ship", "bank", "moon"], seed=1, year=2021))
    page = show(found, "q=moona")
    assert page.locator("svg.time .point").count() == 3
    page.locator("svg.time").press("Home")
    assert page.get_attribute("svg.time", "aria-valuetext").startswith("2019 · 45 documents; Share 0.0")


def test_nothing_rises_or_differs_when_labels_are_shuffled(show, letters, rng):
    shuffled = letters.assign(date=rng.permutation(letters.date), team=rng.permutation(letters.team))
    found = fit_topics(shuffled, text="text", time="date", period="week", group="team", topics=4)
    assert show(found).locator(".findings").count() == 0


def test_sparse_periods_are_pooled_until_the_reader_asks(show, write):
    days = pd.date_range("2000-01-01", periods=2000).astype(str)
    page = show(fit_topics(write(2000, day=days), time="day", period="day", topics=3), "topic=0")
    assert "Each point is 28 days" in page.text_content("svg.time")
    page.select_option("#step", label="one day")
    expect(page.locator("svg.time")).to_contain_text("Each point is one day")
    assert int(page.get_attribute("svg.time", "aria-valuemax")) > 1990
