"""The one assignment step of SDM, DM and SDDM, and the coordinate ascent over groups that repeats it."""

from collections.abc import Callable

import numpy as np
import scipy

from polytopic.matching.prior import Prior

NEW = -1
MAX_SWEEPS = 100


def assign(
    products: np.ndarray, own: np.ndarray, held: np.ndarray, log_odds: np.ndarray, log_birth_rate: float, prior: Prior
) -> np.ndarray:
    """Give each local direction v its own existing topic, or `NEW`, for the greatest total gain.

    Topic i, with the pull s_i of its past and of other groups, gains ‖τ₁v + s_i‖ − ‖s_i‖ + `log_odds[i]`.
    The n-th new topic gains ‖τ₁v‖ + `log_birth_rate` − log n. `products` holds v · s_i, `own` ‖v‖², and `held` ‖s_i‖².
    """
    (n_local, n_topics), own = products.shape, prior.tau1**2 * own[:, np.newaxis]
    joined = np.sqrt(np.maximum(own + 2 * prior.tau1 * products + held, 0))
    crowded = prior.crowded_at is not None and n_topics >= prior.crowded_at
    births = max(1, n_local - n_topics) if crowded else n_local
    new = np.sqrt(own) + log_birth_rate - np.log(np.arange(1, births + 1))
    _, columns = scipy.optimize.linear_sum_assignment(
        np.hstack([joined - np.sqrt(held) + log_odds, new]), maximize=True
    )
    return np.where(columns < n_topics, columns, NEW)


def squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("kv,kv->k", rows, rows)


class Matching:
    """Which global topic each group's local directions belong to, in one period.

    `pulls[i]` is τ₀ times topic i's last direction, if it has one, plus τ₁ times the local directions matched
    to it, so its direction is the topic's new position. `holders[i]` counts those groups, and `strengths[i]` is
    the pull's squared length. A step moves few of the pulls, so the others' are kept.
    """

    def __init__(self, local: list[np.ndarray], past: np.ndarray, prior: Prior) -> None:
        self.local, self.prior, self.n_old = local, prior, len(past)
        self.pulls = prior.tau0 * past
        self.holders, self.strengths = np.zeros(len(past), dtype=np.intp), squares(self.pulls)
        self._own = [squares(directions) for directions in local]
        self.labels = [np.empty(0, dtype=np.intp) for _ in local]

    def ascend(
        self,
        log_odds: Callable[[int, np.ndarray], np.ndarray],
        log_birth_rate: float,
        objective: Callable[["Matching"], float] | None = None,
    ) -> list[float]:
        """Match one group at a time, the others fixed, until a sweep changes nothing.

        `log_odds(group, topics)` is the popularity term. With an `objective`, a re-match is undone unless it
        raises it, and its value after each one is returned.
        """
        for group in range(len(self.local)):
            self._rematch(group, log_odds, log_birth_rate)
        trace = [objective(self)] if objective else []
        last_seen: dict[bytes, int] = {}
        for sweep in range(MAX_SWEEPS if len(self.local) > 1 else 0):
            # SDDM's gains are not those of one objective, so its groups can trade topics in a cycle for ever.
            state = np.concatenate(self.labels).tobytes()
            if state in last_seen and (MAX_SWEEPS - sweep) % (sweep - last_seen[state]) == 0:
                break  # All the remaining sweeps would lead back here.
            last_seen[state], changed = sweep, False
            for group, before in enumerate(self.labels):
                moved = self._rematch(group, log_odds, log_birth_rate)
                if objective:
                    value = objective(self) if moved else trace[-1]
                    if moved and value <= trace[-1]:
                        self._leave(group)
                        self._join(group, before)
                        moved, value = False, objective(self)
                    trace.append(value)
                changed |= moved
            if not changed:
                break
        self._renumber()
        return trace

    def _rematch(self, group: int, log_odds: Callable[[int, np.ndarray], np.ndarray], log_birth_rate: float) -> bool:
        before = self.labels[group]
        self._leave(group)
        exists = self.holders > 0
        exists[: self.n_old] = True
        topics = np.flatnonzero(exists)
        products, held = (self.local[group] @ self.pulls.T)[:, topics], self.strengths[topics]
        chosen = assign(products, self._own[group], held, log_odds(group, topics), log_birth_rate, self.prior)
        labels, born = np.append(topics, NEW)[chosen], chosen == NEW
        moved = not np.array_equal(labels, np.where(exists[before], before, NEW))
        labels[born] = self._free_rows(exists, int(born.sum()))
        self._join(group, labels)
        return moved

    def _leave(self, group: int) -> None:
        if len(labels := self.labels[group]):
            self.holders[labels] -= 1
            pulls = self.pulls[labels] - self.prior.tau1 * self.local[group]
            pulls[(labels >= self.n_old) & (self.holders[labels] == 0)] = 0  # Not mere rounding.
            self.pulls[labels], self.strengths[labels] = pulls, squares(pulls)

    def _join(self, group: int, labels: np.ndarray) -> None:
        self.labels[group] = labels
        self.holders[labels] += 1
        pulls = self.pulls[labels] + self.prior.tau1 * self.local[group]
        self.pulls[labels], self.strengths[labels] = pulls, squares(pulls)

    def _free_rows(self, taken: np.ndarray, count: int) -> np.ndarray:
        if (lacking := count - int(np.sum(~taken))) > 0:
            self.pulls, self.holders, self.strengths, taken = (
                np.concatenate([rows, np.zeros((lacking, *rows.shape[1:]), rows.dtype)])
                for rows in (self.pulls, self.holders, self.strengths, taken)
            )
        return np.flatnonzero(~taken)[:count]

    def _renumber(self) -> None:
        """Drop the free rows, and number the new topics in the order of their first holders."""
        order = list(dict.fromkeys([*range(self.n_old), *np.concatenate(self.labels).tolist()]))
        if order != list(range(len(self.pulls))):
            numbers = np.empty(len(self.pulls), dtype=np.intp)
            numbers[order] = np.arange(len(order))
            self.pulls, self.holders, self.strengths = self.pulls[order], self.holders[order], self.strengths[order]
            self.labels = [numbers[labels] for labels in self.labels]
