"""The `interactions` target."""

from polytopic.experiments.figures import genetics, planted, retail
from polytopic.experiments.figures.page import Page
from polytopic.experiments.tidy import Runs


def draw(page: Page, runs: Runs) -> None:
    genetics.table(page, runs)
    retail.draw(page, runs)
    planted.hypergraph(page, runs)
    planted.recovery(page, runs)
