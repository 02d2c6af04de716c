import os
import shutil
import warnings

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from polytopic.analysis import fit_topics

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)>{{7*7}}"
SUBJECTS = ("farm", "ship", "bank", "moon")
FILLER = "It is as it was, and so it has been for all of them, as they would have it be. "


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def browser():
    if not (program := os.getenv("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium, on PATH or named by CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="session")
def tabs(browser):
    """A desktop's page and a phone's, which all tests share since each takes a while to start."""
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    return {1280: browser.new_page(offline=True), 390: browser.new_page(offline=True, **phone)}


@pytest.fixture
def show(tabs, tmp_path):
    """Open a report, or an analysis's, without a network. It may not fail, open a dialog or ask for another file."""
    mishaps = []

    def note(happened):
        if not getattr(happened, "url", "").endswith("/report.html"):
            mishaps.append(happened)

    def show(report, address="", width=1280):
        if hasattr(report, "write_report"):
            report.write_report(tmp_path / "report.html")
            report = tmp_path / "report.html"
        tabs[width].emulate_media(color_scheme="light")
        tabs[width].goto("about:blank")
        tabs[width].goto(f"{report.as_uri()}#{address}")
        return tabs[width]

    listeners = [(page, event) for page in tabs.values() for event in ("pageerror", "dialog", "console", "request")]
    for page, event in listeners:
        page.on(event, note)
    yield show
    for page, event in listeners:
        page.remove_listener(event, note)
    assert mishaps == []
    assert sum(page.locator("img").count() for page in tabs.values()) == 0


@pytest.fixture(scope="session")
def letters():
    """Twelve weeks of letters on four subjects. Half are on farms; the moon sets in late; one week has one letter."""
    rng, rows = np.random.default_rng(0), []
    extras = {
        "farm": {"slavery": 1, "civil": 2, "Alzheimer's": 1, "café": 1},
        "ship": {"slavery": 3, "civil war": 1, "#ebola": 1, "C#": 1},
        "bank": {"civil service": 4, "e-mail": 1},
        "moon": {},
    }

    def sentences(subject, count):
        words = [subject + letter for letter in "abcdefghijkl"] * 2
        words += [word for word, weight in extras[subject].items() for _ in range(weight)]
        return "".join(f"The {', '.join(rng.choice(words, 8))} of theirs. " for _ in range(count))

    for week, monday in enumerate(pd.date_range("2017-01-02", periods=12, freq="7D")):
        subjects = ["farm"] * 16 + ["ship"] * (16 if week == 10 else 4) + ["bank"] * 6 + ["moon"] * 8 * (week >= 7)
        for subject in {3: ["ship"], 5: []}.get(week, subjects):
            team = "north" if rng.random() < (0.9 if subject == "bank" else 0.5) else "south"
            text = FILLER * 9 + sentences(subject, 4) + sentences("farm", 1) * (subject == "bank") + FILLER * 3
            rows.append({"text": text, "date": str(monday.date()), "team": team, "subject": subject})
    frame = pd.DataFrame(rows)
    frame.loc[frame.date == "2017-01-23", "team"] = "=SUM(A1:A9)"
    frame.loc[0, "team"] = HOSTILE
    links = np.where(frame.subject == "ship", "https://example.org/letters", "javascript:alert(3)")
    return frame.assign(id=[f"L{n}" for n in frame.index], title=HOSTILE + frame.subject, link=links)


@pytest.fixture(scope="session")
def found(letters):
    with warnings.catch_warnings(action="ignore"):
        return fit_topics(
            letters, text="text", time="date", period="week", group="team", keep=["title", "link"], topics=4
        )


@pytest.fixture(scope="session")
def number(found):
    """The number of each subject's topic."""
    topics = found.topics
    return {name: int(topics.topic[topics.words.str.contains(f"^(?:\\S+ ){{0,5}}{name}")].item()) for name in SUBJECTS}


@pytest.fixture(scope="session")
def report(found, tmp_path_factory):
    found.write_report(path := tmp_path_factory.mktemp("letters") / "report.html")
    return path


@pytest.fixture
def downloaded():
    """Press a button, and read the file that it gives."""

    def downloaded(button):
        with button.page.expect_download() as download:
            button.click()
        return download.value.path()

    return downloaded
