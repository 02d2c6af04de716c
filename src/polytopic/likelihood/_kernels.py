"""The loops of collapsed EM, where `TopicModel` spends its time.

A *table* has a row of float32 for each document or word and a column for each topic, padded with zeros to a
multiple of 16. Numba keeps short arrays in memory, so `_share_out` hands LLVM true vectors instead. Numba's cache
does not see edits to callees in other files: keep them here.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils

LANES = 16
_GROUP = LANES  # Entries in flight: their sums hide each other's latency, and they share one division.
_TINY = 1e-30
_LONG = 50.0  # A document of more tokens has no more say in the prior.
# Averaged counts overstate a topic that a document may lack altogether. A count n therefore enters as
# n² / (n + this), much as variational Bayes takes exp ψ(n), about n − ½.
_DOUBT = np.float32(0.6)
_VECTOR, _INDEX = ir.VectorType(ir.FloatType(), LANES), cgutils.intp_t

intrinsic: Any = extending.intrinsic  # Callers omit the first argument, which mypy cannot know.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, columns, values


class _Vectors:
    """Writes LLVM's arithmetic on vectors of `LANES` floats. A row is `panels` such vectors."""

    def __init__(self, builder: Any, panels: Any) -> None:
        self.builder, self.panels = builder, panels

    def row(self, table: Any, number: Any) -> Any:
        return self._at(table, self.builder.mul(number, self.panels))

    def load(self, row: Any, panel: Any) -> Any:
        return self.builder.load(self._at(row, panel), align=4)

    def store(self, row: Any, panel: Any, vector: Any) -> None:
        self.builder.store(vector, self._at(row, panel), align=4)

    def times(self, first: Any, second: Any) -> Any:
        return self.builder.fmul(first, second, flags=["contract"])

    def plus(self, first: Any, second: Any) -> Any:
        return self.builder.fadd(first, second, flags=["contract"])

    def larger(self, first: Any, second: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(">", first, second), first, second)

    def divide_by_sums(self, numerators: Any, terms: Any) -> list[Any]:
        """For each entry of a group: in every lane, its numerator over the whole sum of `terms(panel)[entry]`."""
        builder, slots = self.builder, [cgutils.alloca_once(self.builder, _VECTOR) for _ in range(_GROUP)]
        for slot in slots:
            builder.store(ir.Constant(_VECTOR, [_TINY] * LANES), slot)
        with cgutils.for_range(builder, self.panels) as loop:
            for slot, term in zip(slots, terms(loop.index), strict=True):
                builder.store(self.plus(builder.load(slot), term), slot)
        sums = [builder.load(slot) for slot in slots]
        while len(sums) > 1:
            sums = [self._fold(*pair) for pair in zip(sums[::2], sums[1::2], strict=True)]
        ratios = builder.fdiv(numerators, sums[0])
        return [self._pick(ratios, ratios, [entry] * LANES) for entry in range(_GROUP)]

    def _fold(self, first: Any, second: Any) -> Any:
        return self.builder.fadd(*(self._pick(first, second, list(range(odd, 2 * LANES, 2))) for odd in (0, 1)))

    def _pick(self, first: Any, second: Any, lanes: list[int]) -> Any:
        mask = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes)
        return self.builder.shuffle_vector(first, second, mask)

    def _at(self, row: Any, panel: Any) -> Any:
        return self.builder.gep(self.builder.bitcast(row, _VECTOR.as_pointer()), [panel])


# The rows of a thread's scratch table. The last `_GROUP` rows hold a group's weights, panel by panel.
_PRIOR, _BEFORE, _AFTER, _WEIGHTS = range(4)


def _write_group(v: _Vectors, words: list[Any], counts: Any, topics: Any, scratch: Any, tally: Any, learn: Any) -> None:
    prior, before, after, weights = (v.row(scratch, _INDEX(row)) for row in (_PRIOR, _BEFORE, _AFTER, _WEIGHTS))
    rows, builder = [v.row(topics, word) for word in words], v.builder

    def slots(panel: Any) -> list[Any]:
        return [builder.add(builder.mul(panel, _INDEX(_GROUP)), _INDEX(entry)) for entry in range(_GROUP)]

    def plain(panel: Any) -> list[Any]:
        shares = v.load(before, panel)
        return [v.times(shares, v.load(row, panel)) for row in rows]

    def without_itself(panel: Any) -> Any:
        shares, least = v.load(before, panel), v.load(prior, panel)
        for row, scale, slot in zip(rows, scales, slots(panel), strict=True):
            chance = v.load(row, panel)
            others = v.larger(v.plus(shares, v.times(shares, v.times(chance, scale))), least)
            v.store(weights, slot, weight := v.times(others, chance))
            yield weight

    scales = v.divide_by_sums(ir.Constant(counts.type, [-1.0] * _GROUP), plain)
    ratios = v.divide_by_sums(counts, without_itself)
    with builder.if_else(learn) as branches:
        for branch, learning in zip(branches, (True, False), strict=True):
            with branch:
                targets = [v.row(tally, word) for word in words]
                with cgutils.for_range(builder, v.panels) as loop:
                    total, panel = v.load(after, loop.index), loop.index
                    for target, ratio, slot in zip(targets, ratios, slots(panel), strict=True):
                        total = v.plus(total, tokens := v.times(ratio, v.load(weights, slot)))
                        if learning:
                            v.store(target, panel, v.plus(v.load(target, panel), tokens))
                    v.store(after, panel, total)


@intrinsic
def _share_out(
    _typing: Any, columns: Any, values: Any, start: Any, stop: Any, topics: Any, scratch: Any, tally: Any, learn: Any
) -> Any:
    """Share the tokens of the entries from `start` to `stop` among the topics.

    With a = `scratch[_BEFORE]` (the document's counts plus the prior α) and φ = `topics[word]`, a token's own part
    in a is about g = aφ / Σaφ. So its weights are w = φ · max(a − g, α), and count · w / Σw is added to
    `scratch[_AFTER]`. With `learn`, it is also added to `tally[word]`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        columns, values, topics, scratch, tally = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1, 4, 5, 6)
        )
        start, stop, learn = arguments[2], arguments[3], arguments[7]
        vectors = _Vectors(builder, builder.udiv(builder.extract_value(topics.shape, 1), _INDEX(LANES)))

        def write(entries: list[Any], counts: Any) -> None:
            words = [builder.zext(builder.load(builder.gep(columns.data, [entry])), _INDEX) for entry in entries]
            _write_group(vectors, words, counts, topics.data, scratch.data, tally.data, learn)

        whole = builder.sub(stop, builder.urem(builder.sub(stop, start), _INDEX(_GROUP)))
        with cgutils.for_range_slice(builder, start, whole, _INDEX(_GROUP)) as (first, _):
            counts = builder.load(builder.bitcast(builder.gep(values.data, [first]), _VECTOR.as_pointer()), align=4)
            write([builder.add(first, _INDEX(i)) for i in range(_GROUP)], counts)
        with builder.if_then(builder.icmp_unsigned("<", whole, stop)):  # The last group is filled with zero counts.
            entries, counts = [], ir.Constant(_VECTOR, None)
            for i in range(_GROUP):
                real = builder.icmp_unsigned("<", entry := builder.add(whole, _INDEX(i)), stop)
                entries.append(builder.select(real, entry, whole))
                count = builder.select(real, builder.load(builder.gep(values.data, entries[-1:])), ir.FloatType()(0))
                counts = builder.insert_element(counts, count, cgutils.int32_t(i))
            write(entries, counts)

    return types.void(columns, values, types.uintp, types.uintp, topics, scratch, tally, types.boolean), generate


def table(n_rows: int, n_topics: int) -> np.ndarray:
    """A table of zeros, aligned to a cache line."""
    width = -(-n_topics // LANES) * LANES
    space = np.zeros(n_rows * width + LANES, dtype=np.float32)
    skip = -space.ctypes.data % 64 // space.itemsize
    return space[skip : skip + n_rows * width].reshape(n_rows, width)


def scratch_for(prior: np.ndarray) -> np.ndarray:
    """One thread's working space for `visit`."""
    scratch = table(_WEIGHTS + _GROUP, len(prior))
    scratch[_PRIOR, : len(prior)] = prior
    return scratch


@njit(nogil=True, cache=True, error_model="numpy")
def visit(
    rows: Rows,
    chosen: np.ndarray,
    topics: np.ndarray,
    held: np.ndarray,
    steps: int,
    scratch: np.ndarray,
    tally: np.ndarray,
) -> np.ndarray:
    """Share out each chosen document `steps` times, from its row of counts by topic in `held`, which is renewed.

    If `held` has no rows, or zeros, a document starts from the prior. The last step adds to `tally`, if that has
    rows. Returns, for each topic, sums over the documents of: its count n, wn², wn times the length, how far n has
    moved, and wn. The weight w stops long documents from deciding the prior.
    """
    indptr, columns, values = rows
    prior, before, after = scratch[_PRIOR], scratch[_BEFORE], scratch[_AFTER]
    width, unheld = len(prior), np.zeros(len(prior), dtype=np.float32)
    sums = np.zeros((5, width))
    for number, row in enumerate(chosen):
        old = held[number] if len(held) else unheld
        for k in range(width):
            after[k] = old[k]
        for step in range(steps):
            for k in range(width):
                before[k], after[k] = after[k] * (after[k] / (after[k] + _DOUBT)) + prior[k], 0
            learn = step == steps - 1 and len(tally) > 0
            _share_out(columns, values, indptr[row], indptr[row + 1], topics, scratch, tally, learn)
        length = _total(after)
        say = (_LONG / max(np.float64(length), _LONG)) ** 2
        for k in range(width):
            count = np.float64(after[k])
            sums[0, k] += count
            sums[1, k] += say * count * count
            sums[2, k] += say * count * length
            sums[3, k] += abs(count - old[k])
            sums[4, k] += say * count
        if len(held):
            for k in range(width):
                old[k] = after[k]
    return sums


@njit(nogil=True, cache=True, fastmath=True, forceinline=True)
def _total(row: np.ndarray) -> np.float32:
    total = np.float32(0)
    for k in range(len(row)):
        total += row[k]
    return total


@njit(nogil=True, cache=True, fastmath=True)
def survey(rows: Rows, seen: np.ndarray) -> float:
    """Mark the words that occur in `seen`, and count the tokens."""
    _, columns, values = rows
    for column in columns:
        seen[column] = True
    tokens = 0.0
    for entry in range(len(values)):
        tokens += values[entry]
    return tokens


@njit(nogil=True, cache=True)
def blend(
    start: int,
    stop: int,
    tallies: np.ndarray,
    counts: np.ndarray,
    base: np.ndarray,
    topics: np.ndarray,
    keep: float,
    add: float,
    scale: np.ndarray,
) -> None:
    """`counts = keep · counts + add · Σ tallies` and `topics = (counts + base) · scale`; clear the tallies.

    `base` has a row for each word, or one for all.
    """
    for word in range(start, stop):
        total, extra, chances = counts[word], base[min(word, len(base) - 1)], topics[word]
        for k in range(len(scale)):
            total[k] *= keep
        for part in range(len(tallies)):
            tally = tallies[part, word]
            for k in range(len(scale)):
                total[k] += add * tally[k]
                tally[k] = 0
        for k in range(len(scale)):
            chances[k] = (total[k] + extra[k]) * scale[k]
