import numpy as np
import pandas as pd
import pytest

from polytopic import fit_interactions, open_analysis


def test_interactions(show, rng, hostile):
    frame = pd.DataFrame({hostile: rng.choice([hostile, "b"], 300), "x": rng.normal(size=300)})
    frame["y"] = np.where(frame[hostile] == "b", 1, -1) * frame.x + rng.normal(0, 0.1, 300)
    page = show(fit_interactions(frame, "y", sweeps=200))
    assert page.locator("#hypergraph path").count() == 2
    assert page.locator(".heat td").count() == 12
    assert hostile in page.inner_text("#interactions")
    assert page.locator("#interactions th").all_inner_texts()[2] == "Gain"
    assert "Linear model" in page.inner_text("#errors")


def test_curves_are_not_credited_to_the_interactions(show, rng, tmp_path):
    frame = pd.DataFrame(rng.uniform(-1, 1, (1500, 3)), columns=["a", "b", "c"])
    frame["y"] = rng.normal(3 * frame.a**2 + 0.6 * frame.b * frame.c, 0.2)
    fit_interactions(frame, "y", sweeps=200).save(tmp_path)
    steps = (found := open_analysis(tmp_path)).improvements.set_index("source")
    # The variances that the three parts add are 0.8, 0.04 and 0.04.
    linear, curved, full = np.sqrt([0.88, 0.08, 0.04])
    truth = np.array([linear - curved, curved - full])
    assert steps.gain.tolist() == pytest.approx(truth, abs=0.06)
    assert ((steps.low > 0) & (steps.low < truth) & (truth < steps.high) & (steps.high < 1.5 * truth)).all()
    assert steps.gain.sum() == pytest.approx(found.errors["Linear model"] - found.errors["With interactions (MiFM)"])
    page = show(tmp_path / "report.html")
    for source, step in steps.iterrows():
        assert f"{source}\t{step.gain:.3g}\t{step.low:.3g} to {step.high:.3g}\tyes" in page.inner_text("#steps")
    assert page.locator("#errors .bar").count() == 4
    assert "MiFM, a regression" in page.inner_text("header")
    assert "near 1 when they agree" in page.inner_text("header")
