import os
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from scipy.spatial.distance import pdist

from polytopic.analysis import fit_interactions, fit_topics
from polytopic.report.layout import MAP_SIZE, topic_map
from polytopic.simulate import simulate_lda

HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)>{{7*7}}"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (program := os.getenv("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium, on PATH or named by CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a report without a network. It may not fail, open a dialog or ask for another file."""
    page, mishaps = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda happened: mishaps.append(happened))
    page.on("request", lambda request: request.url.endswith("/report.html") or mishaps.append(request.url))

    def show(analysis):
        analysis.write_report(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    assert mishaps == []
    assert page.locator("img").count() == 0
    page.close()


def test_search_births_groups_and_hostile_text(show, write):
    frame = pd.concat([write(90, year=2019), write(120, ["farm", "ship", "bank", "war", "moon"], seed=1, year=2021)])
    frame = frame.assign(id=frame.id + HOSTILE, text=HOSTILE + " " + frame.text, team=[HOSTILE, "=SUM(A1:A9)"] * 105)
    page = show(fit_topics(frame, time="year", group="team", topics=5, stop_words=[HOSTILE]))
    assert page.locator("#map circle").count() == page.locator("#list tbody tr:visible").count() == 5
    assert page.locator("#trends .birth").count() == 2
    assert "=SUM(A1:A9)" in page.inner_text("#groups")

    page.fill("#search", "MOON")
    assert page.locator("#list tbody tr:visible").count() == page.locator("#map g:not(.faded)").count() == 1
    detail = page.inner_text("#detail")
    for part in ("Born 2021", "Distinctive words", "Coherence", "Words over time", "Share by group", HOSTILE):
        assert part in detail
    assert "farm" not in detail
    page.fill("#search", "(nothing")
    assert "No topic has that word" in page.inner_text("#found")
    page.fill("#search", "")
    page.locator("#map g", has_text="ship").click()
    assert "ship" in page.inner_text("#detail h2")


@pytest.mark.filterwarnings("ignore:.*topic")
@pytest.mark.parametrize("n_topics", [1, 200])
def test_few_or_many_topics_fit_a_narrow_window(show, n_topics):
    counts = simulate_lda(1000, n_words=1000, n_topics=20, length=50, random_state=0).counts
    page = show(fit_topics(counts, vocab=[f"w{n}" for n in range(1000)], topics=n_topics))
    page.set_viewport_size({"width": 400, "height": 800})
    page.locator("#list tbody tr").last.click()
    assert page.locator("#map circle").count() == n_topics
    assert page.locator(".example").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_interactions(show, rng):
    frame = pd.DataFrame({HOSTILE: rng.choice([HOSTILE, "b"], 300), "x": rng.normal(size=300)})
    frame["y"] = np.where(frame[HOSTILE] == "b", 1, -1) * frame.x + rng.normal(0, 0.1, 300)
    page = show(fit_interactions(frame, "y", sweeps=200))
    assert page.locator("#hypergraph path").count() == 2
    assert page.locator(".heat td").count() == 12
    assert HOSTILE in page.inner_text("#interactions")
    assert "Linear model" in page.inner_text("#errors")


@pytest.mark.parametrize("n_topics", [1, 2, 5, 200])
def test_the_maps_circles_are_inside_it_and_apart(rng, n_topics):
    circles = topic_map(rng.dirichlet(np.full(300, 0.05), n_topics), rng.dirichlet(np.ones(n_topics)))
    centres, radii = circles[:, :2], circles[:, 2:]
    assert ((centres >= radii) & (centres <= MAP_SIZE - radii)).all()
    assert (pdist(centres) >= (radii + radii.T)[np.triu_indices(n_topics, 1)] - 1).all()
