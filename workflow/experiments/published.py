"""Figures copied from the talk. They are shown as references only, and no verdict's measurement uses them."""

import pandas as pd

NEW_YORK_TIMES = "New York Times, 130,000 articles, 5,320 words"

NEWS = pd.DataFrame(
    [
        ("csc_recover_kl", 27, 2603, -238, 37 * 60),
        ("hdp", 221, 1477, -442, 35 * 3600),
        ("gibbs", 80, 1520, -300, 5.3 * 3600),
        ("cosac", 159, 1568, -322, 19 * 60),
    ],
    columns=["method", "found", "perplexity", "coherence", "seconds"],
).set_index("method")

NEWS_TOPICS = {
    "Cooking": "cup, minutes, tablespoon, add, teaspoon, pepper, oil, sugar, butter, pan",
    "Stem Cells": "cell, stem, research, human, scientist, cloning, patient, disease, phones, researcher",
    "Antitrust": "Microsoft, window, company, software, case, system, operating, computer, antitrust, court",
    "LGBT": "gay, lesbian, right, sex, marriage, group, couples, sexual, partner, issue",
    "Elections": "ballot, Al Gore, election, votes, recount, Florida, court, vote, voter, count",
}

EARLY_JOURNALS = "Early Journal Content, 400,000 articles, 4,500 words, 40 years"
WIKIPEDIA = "Wikipedia, 3 million articles"

SIZES = {"news": 130_000, "years": 400_000, "groups": 3_000_000}  # The documents of the three corpora.

_MATCHING_COLUMNS = ["method", "perplexity", "seconds", "topics", "cores"]
STREAMING = pd.DataFrame(
    [("sdm", 1181, 24 * 60, 124, 1), ("dtm", 1194, 56 * 3600, 100, 1)], columns=_MATCHING_COLUMNS
).set_index("method")
DISTRIBUTED = pd.DataFrame(
    [("sdm", 1236, 35 * 60, 182, 20), ("dm", 1260, 14 * 60, 183, 20), ("sddm", 1228, 12 * 60, 184, 20)],
    columns=_MATCHING_COLUMNS,
).set_index("method")

GENETICS = pd.DataFrame(
    [
        ("MiFM₁", 0.775, 0.649),
        ("MiFM_α", 0.771, 0.645),
        ("FM", 0.501, 0.500),
        ("Logistic MiFM₁", 0.883, 0.628),
        ("Logistic MiFM_α", 0.860, 0.623),
        ("Logistic", 0.460, 0.461),
        ("MLP", 0.870, 0.625),
        ("SVM", 0.473, 0.451),
        ("RF", 0.887, 0.628),
    ],
    columns=["method", "fiveway", "fivewayNoLow"],
).set_index("method")
