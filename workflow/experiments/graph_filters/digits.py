"""scikit-learn's digits, with pixels as nodes."""

from typing import Any

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from experiments.meters import timed
from polytopic.graphs.ups import UPSClassifier


def measure(threads: int, *, model: dict[str, Any], test_share: float, split: int, seeds: list[int]) -> dict[str, Any]:
    """All seeds share the split whose test images had no part in choosing the defaults. The first's graph is drawn."""
    images, digits = load_digits(return_X_y=True)
    train, test, y, truth = train_test_split(images, digits, test_size=test_share, stratify=digits, random_state=split)
    rows, graphs = [], []
    for seed in seeds:
        classifiers = {
            "ups": (ups := UPSClassifier(**model, random_state=seed, n_jobs=threads)),
            "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
            "mlp": make_pipeline(StandardScaler(), MLPClassifier(max_iter=1000, random_state=seed)),
        }
        for method, classifier in classifiers.items():
            with threadpool_limits(1):  # BLAS's threads only slow products this small.
                _, seconds = timed(classifier.fit, train, y)
            row = {"method": method, "seed": seed, "accuracy": classifier.score(test, truth), "seconds": seconds}
            if classifier is ups:
                graphs.append(ups.adjacency_[np.triu_indices(images.shape[1], 1)])
                row["kept"] = np.mean(graphs[-1] > 0)
            rows.append(row)
    return {"rows": rows, "graph": graphs[0].round(4), "mean_image": images.mean(axis=0).round(2), "size": len(images)}
