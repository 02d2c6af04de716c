"""This project's estimators."""

from typing import Any

from scipy import sparse

from experiments.methods import Fit
from polytopic.lda.estimator import TopicModel
from polytopic.topics.cosac import CoSAC
from polytopic.topics.gdm import GDM
from polytopic.topics.generalized_gdm import GeneralizedGDM
from polytopic.topics.recover_kl import RecoverKL


def topic_model(counts: sparse.csr_array, *, seed: int, threads: int, **settings: Any) -> Fit:
    model = TopicModel(random_state=seed, n_jobs=threads, **settings)
    return lambda: model.fit(counts).components_


def cosac(counts: sparse.csr_array, *, seed: int, threads: int, **settings: Any) -> Fit:
    model = CoSAC(random_state=seed, n_jobs=threads, **settings)
    return lambda: model.fit(counts).components_


def gdm(counts: sparse.csr_array, *, seed: int, threads: int, n_topics: int, **settings: Any) -> Fit:
    model = GDM(n_topics, random_state=seed, n_jobs=threads, **settings)
    return lambda: model.fit(counts).components_


def generalized_gdm(counts: sparse.csr_array, *, seed: int, threads: int, n_topics: int, **settings: Any) -> Fit:
    model = GeneralizedGDM(n_topics, random_state=seed, n_jobs=threads, **settings)
    return lambda: model.fit(counts).components_


def recover_kl(
    counts: sparse.csr_array, *, seed: int, threads: int, n_topics: int | None = None, **settings: Any
) -> Fit:
    model = RecoverKL(n_topics, random_state=seed, n_jobs=threads, **settings)
    return lambda: model.fit(counts).components_
