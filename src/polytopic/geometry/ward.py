"""Ward's tree. SciPy has it too, but importing that takes a tenth of the command's time on a small file."""

import numpy as np


def ward_joins(distances: np.ndarray) -> np.ndarray:
    """The order in which n points join, from the table of their distances. Join k makes branch n + k from two others.

    It follows a chain of nearest neighbours until two are each other's (Müllner 2011), as `scipy.cluster` does.
    """
    table = np.triu(distances, 1) + np.triu(distances, 1).T + np.diag(np.full(len(distances), np.inf))
    sizes, chain, found = np.ones(len(table)), list[int](), list[tuple[float, int, int]]()
    while len(found) < len(table) - 1:
        chain = chain or [int(np.argmax(sizes > 0))]
        row = table[chain[-1]]
        if len(chain) == 1 or row.min() < row[chain[-2]]:
            chain.append(int(row.argmin()))
            continue
        gone, kept = sorted([chain.pop(), chain.pop()])
        found.append((gap := table[gone, kept], gone, kept))
        squares = (sizes + sizes[gone]) * table[gone] ** 2 + (sizes + sizes[kept]) * table[kept] ** 2 - sizes * gap**2
        table[kept] = table[:, kept] = np.sqrt(squares / (sizes + sizes[gone] + sizes[kept]))
        table[:, gone], sizes[kept], sizes[gone] = np.inf, sizes[gone] + sizes[kept], 0
    branches, joins = np.arange(len(table)), np.empty((len(found), 2), np.intp)
    for number, (_, gone, kept) in enumerate(sorted(found, key=lambda join: join[0])):
        joins[number] = sorted(branches[[gone, kept]])
        branches[np.isin(branches, joins[number])] = len(table) + number
    return joins
