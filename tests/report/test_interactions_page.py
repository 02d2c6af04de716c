import numpy as np
import pandas as pd

from polytopic import fit_interactions


def test_interactions(show, rng, hostile):
    frame = pd.DataFrame({hostile: rng.choice([hostile, "b"], 300), "x": rng.normal(size=300)})
    frame["y"] = np.where(frame[hostile] == "b", 1, -1) * frame.x + rng.normal(0, 0.1, 300)
    page = show(fit_interactions(frame, "y", sweeps=200))
    assert page.locator("#hypergraph path").count() == 2
    assert page.locator(".heat td").count() == 12
    assert hostile in page.inner_text("#interactions")
    assert page.locator("#interactions th").all_inner_texts()[2] == "Gain"
    assert "Linear model" in page.inner_text("#errors")
