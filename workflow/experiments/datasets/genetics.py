"""Five SNPs and a class: the data of Himmelstein, Greene and Moore (2011), or a simulated stand-in."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr
from sklearn.model_selection import train_test_split

from experiments.archives import read_members

KINDS = {"fiveway": "5-way", "fivewayNoLow": "5-way, no low orders"}

_SNPS, _GENOTYPES, _ROWS, _TEST_SHARE = 5, 3, 3000, 0.3


def data_sets(inputs: list[Path], n_sets: int) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The kind, name and table of the first `n_sets` of each kind; without an archive, of simulated ones."""
    members = sorted(read_members(inputs[0], "data/*/best-datasets/*.tsv")) if inputs else []
    for kind in KINDS:
        if not inputs:
            yield from ((kind, f"simulated{number}", _simulated(kind, number)) for number in range(n_sets))
        for name, content in [member for member in members if member[0].startswith(f"data/{kind}/")][:n_sets]:
            yield kind, Path(name).stem, pd.read_csv(io.BytesIO(content), sep="\t")


def split(table: pd.DataFrame, seed: int) -> list:
    """Training and test SNPs as categories, then their classes: a shuffled 70/30 split."""
    snps = table.drop(columns="Class").astype("category")
    return train_test_split(snps, table.Class.to_numpy(), test_size=_TEST_SHARE, random_state=seed)


def _simulated(kind: str, seed: int) -> pd.DataFrame:
    """Each genotype has a random risk; without low orders, the risks' probits sum to 0 along every SNP."""
    rng = np.random.default_rng(seed)
    probits = rng.standard_normal((_GENOTYPES,) * _SNPS) * 2.5
    for axis in range(_SNPS if kind == "fivewayNoLow" else 0):
        probits -= probits.mean(axis=axis, keepdims=True)
    snps = rng.integers(0, _GENOTYPES, (_SNPS, _ROWS))
    table = pd.DataFrame({f"X{number}": snp for number, snp in enumerate(snps, 1)})
    return table.assign(Class=rng.binomial(1, ndtr(probits[tuple(snps)])))
