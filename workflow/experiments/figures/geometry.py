"""The `geometry` target."""

from experiments.figures import pictures, propositions
from experiments.figures.page import Page
from experiments.tidy import Runs


def draw(page: Page, runs: Runs) -> None:
    for picture in (
        pictures.polytope,
        pictures.gdm_steps,
        pictures.first_cone,
        pictures.cones_and_sphere,
        pictures.shift_and_outliers,
    ):
        picture(page, runs["geometry-pictures"], runs.settings("geometry-pictures"))
    pictures.iterations(page, runs["geometry-iterations"], runs.settings("geometry-iterations"))
    propositions.coverage(page, runs["geometry-coverage"], runs.settings("geometry-coverage"))
    propositions.subspace(page, runs["geometry-subspace"], runs.settings("geometry-subspace"))
    propositions.consistency(page, runs["geometry-consistency"], runs.settings("geometry-consistency"))
