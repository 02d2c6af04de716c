import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from polytopic import fit_topics

NAME = r"$5 \to $6_^"


@pytest.fixture(scope="module")
def found(write):
    months = pd.date_range("2020-01-01", periods=8, freq="MS").repeat(15)
    found = fit_topics(write(120, month=months, team=list("abcde") * 24), time="month", group="team")
    found.edit(names={2: NAME}, merges=[[0, 1]])
    return found


def test_the_bars_are_the_shares_under_the_names_as_typed(found):
    (axes,) = (figure := found.plot_topics()).axes
    assert [bar.get_width() for bar in axes.patches] == pytest.approx(found.topics.share.tolist(), abs=1e-5)
    assert axes.get_yticklabels()[1].get_text().startswith(NAME)
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_a_trend_is_the_share_of_each_period_within_its_band(found):
    (axes,) = (figure := found.plot_trends(NAME)).axes
    np.testing.assert_allclose(axes.lines[0].get_ydata(), found.shares_over_time.topic_2)
    band = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert band.min() < 1 / 3 < band.max()
    figure.savefig(io.BytesIO(), format="pdf")


def test_a_wide_band_does_not_flatten_a_trend_and_the_peak_is_marked(write):
    frame = write(300, ["farm"] * 19 + ["ship"], year=np.repeat(range(2000, 2005), [61, 62, 57, 59, 61]))
    frame["town"] = frame.year.astype(str) + np.where(frame.text.str.contains("ship"), "port", "inland")
    found = fit_topics(frame, time="year", cluster="town", topics=2)
    (axes,) = found.plot_trends(1).axes
    trend = found.shares_over_time.topic_1
    assert axes.collections[0].get_paths()[0].vertices[:, 1].max() > 3 * trend.max()
    assert trend.max() < axes.get_ylim()[1] < 1.5 * trend.max()
    np.testing.assert_allclose(axes.collections[-1].get_offsets()[0], [int(trend.idxmax()), trend.max()], rtol=1e-5)


def test_effects_get_a_panel_for_each_term(found):
    figure = found.plot_effects(effects := found.effects("team"))
    assert [axes.get_title() for axes in figure.axes] == [f"team: {level}" for level in "bcde"]
    drawn = figure.axes[0].collections[-1].get_offsets()[:, 0]
    assert sorted(drawn) == pytest.approx(sorted(effects.estimate[effects.term == "team: b"]))
    figure.savefig(io.BytesIO(), format="svg")


def test_what_cannot_be_drawn_says_why(found, write):
    with pytest.raises(ValueError, match="merged into topic 0"):
        found.plot_trends([1])
    with pytest.raises(ValueError, match="several periods"):
        fit_topics(write(30)).plot_trends()


def test_nothing_heavy_is_imported_before_it_is_used_and_a_missing_matplotlib_is_named():
    program = (
        "import sys, polytopic.analysis; assert not {'matplotlib', 'statsmodels'} & set(sys.modules);"
        "sys.modules['matplotlib'] = None; import polytopic.analysis.output.plots"
    )
    failure = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False).stderr
    assert failure.endswith("pip install 'polytopic[plots]'\n")


def test_the_manuals_example_runs_and_finds_what_it_says(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (root / "docs" / "steering.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], made := {})
    assert "climate" in made["found"].topics.words[0].split()[:3]
    assert made["trend"][:"1989"].mean() < made["trend"]["1995":].mean() / 5
    assert made["effects"].estimate[0] < 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["climate.pdf", "parties.pdf"]
