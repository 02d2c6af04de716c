"""The `interactions` target."""

from experiments.figures import genetics, planted, retail
from experiments.figures.page import Page
from experiments.tidy import Runs


def draw(page: Page, runs: Runs) -> None:
    genetics.table(page, runs)
    retail.draw(page, runs)
    planted.hypergraph(page, runs)
    planted.recovery(page, runs)
