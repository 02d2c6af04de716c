"""The loops of collapsed EM, where `TopicModel` spends its time.

A *table* has a row of float32 for each document or word and a column for each topic, padded with zeros to a
multiple of 16. Numba keeps short arrays in memory, so `_share_out` hands LLVM true vectors instead. Numba's cache
does not see edits to callees in other files: keep them here.
"""

from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from polytopic._runtime.jit import kernel

LANES = 16
_GROUP = LANES  # Entries in flight: their sums hide each other's latency, and they share one division.
_TINY = 1e-30
_LONG = 50.0  # A document of more tokens has no more say in the prior.
# Averaged counts overstate a topic that a document may lack altogether. A count n therefore enters as
# n² / (n + this), much as variational Bayes takes exp ψ(n), about n − ½.
_DOUBT = np.float32(0.6)
# A document is *hurried* if it has this many distinct words, among more than this many topics. One token then weighs so
# little that only the last step must leave it out, and the other steps cost half as much.
_HURRIED_ENTRIES, _HURRIED_TOPICS = 48, 32
# A hurried step goes on by this part of the factor by which it changed a count, up to the greatest factor.
_ONWARD, _GREATEST_FACTOR, _SMALL_COUNT = np.float32(0.9), np.float32(3), np.float32(0.1)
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

    def prefetch(self, row: Any, panel: Any) -> None:
        address = self.builder.bitcast(self._at(row, panel), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = self.builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
        self.builder.call(function, [address, *map(cgutils.int32_t, (0, 2, 1))])  # To read, into level 2, as data.

    def times(self, first: Any, second: Any) -> Any:
        return self.builder.fmul(first, second, flags=["contract"])

    def plus(self, first: Any, second: Any) -> Any:
        return self.builder.fadd(first, second, flags=["contract"])

    def dot(self, first: list[Any], second: list[Any]) -> Any:
        """In four chains, which hide each other's latency."""
        products = [self.times(*pair) for pair in zip(first, second, strict=True)]
        return reduce(self.plus, [reduce(self.plus, products[chain::4]) for chain in range(4)])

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
_PRIOR, _BEFORE, _AFTER, _GUESS, _WEIGHTS = range(5)
_ROUGH, _EXACT, _LEARNING = range(3)  # The kinds of step.


def _write_group(v: _Vectors, words: list[Any], counts: Any, topics: Any, scratch: Any, tally: Any, kind: Any) -> None:
    prior, before, after, weights = (v.row(scratch, _INDEX(row)) for row in (_PRIOR, _BEFORE, _AFTER, _WEIGHTS))
    rows, targets = ([v.row(table, word) for word in words] for table in (topics, tally))
    builder = v.builder

    def slots(panel: Any) -> list[Any]:
        return [builder.add(builder.mul(panel, _INDEX(_GROUP)), _INDEX(entry)) for entry in range(_GROUP)]

    def plain(panel: Any) -> list[Any]:
        shares = v.load(before, panel)
        return [v.times(shares, v.load(row, panel)) for row in rows]

    def without_itself(panel: Any) -> Any:
        shares, least = v.load(before, panel), v.load(prior, panel)
        for row, target, scale, slot in zip(rows, targets, scales, slots(panel), strict=True):
            v.prefetch(target, panel)  # Harmless where there is no tally.
            chance = v.load(row, panel)
            others = v.larger(v.plus(shares, v.times(shares, v.times(chance, scale))), least)
            v.store(weights, slot, weight := v.times(others, chance))
            yield weight

    def add(row: Any, panel: Any, vector: Any) -> None:
        v.store(row, panel, v.plus(v.load(row, panel), vector))

    with builder.if_else(builder.icmp_signed("==", kind, kind.type(_ROUGH))) as (rough, exact):
        with rough:
            ratios = v.divide_by_sums(counts, plain)
            with cgutils.for_range(builder, v.panels) as loop:
                pull = v.dot(ratios, [v.load(row, loop.index) for row in rows])
                add(after, loop.index, v.times(pull, v.load(before, loop.index)))
        with exact:
            scales = v.divide_by_sums(ir.Constant(counts.type, [-1.0] * _GROUP), plain)
            ratios = v.divide_by_sums(counts, without_itself)
            with cgutils.for_range(builder, v.panels) as loop:
                own = [v.load(weights, slot) for slot in slots(loop.index)]
                add(after, loop.index, v.dot(ratios, own))
                with builder.if_then(builder.icmp_signed("==", kind, kind.type(_LEARNING))):
                    for target, ratio, weight in zip(targets, ratios, own, strict=True):
                        add(target, loop.index, v.times(ratio, weight))


@intrinsic
def _share_out(
    _typing: Any, columns: Any, values: Any, start: Any, stop: Any, topics: Any, scratch: Any, tally: Any, kind: Any
) -> Any:
    """Share the tokens of the entries from `start` to `stop` among the topics.

    With a = `scratch[_BEFORE]` (the document's counts plus the prior α) and φ = `topics[word]`, a token's own part
    in a is about g = aφ / Σaφ. So its weights are w = φ · max(a − g, α), or just aφ in a `_ROUGH` step, and
    count · w / Σw is added to `scratch[_AFTER]`. A `_LEARNING` step also adds it to `tally[word]`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        columns, values, topics, scratch, tally = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1, 4, 5, 6)
        )
        start, stop, kind = arguments[2], arguments[3], arguments[7]
        vectors = _Vectors(builder, builder.udiv(builder.extract_value(topics.shape, 1), _INDEX(LANES)))
        # The last group of a document is filled up with word 0, counted 0 times.
        arrays = columns.data, values.data
        spares = [cgutils.alloca_once(builder, ir.VectorType(array.type.pointee, _GROUP)) for array in arrays]
        spares = [(spare, builder.bitcast(spare, array.type)) for spare, array in zip(spares, arrays, strict=True)]

        with cgutils.for_range_slice(builder, start, stop, _INDEX(_GROUP)) as (first, _):
            sources = [builder.gep(array, [first]) for array in arrays]
            is_last = builder.icmp_unsigned("<", left := builder.sub(stop, first), _INDEX(_GROUP))
            with builder.if_then(is_last):
                for (whole, items), source in zip(spares, sources, strict=True):
                    builder.store(ir.Constant(whole.type.pointee, None), whole)
                    cgutils.raw_memcpy(builder, items, source, left, 4)
            words, counts = (
                builder.select(is_last, spare[1], source) for spare, source in zip(spares, sources, strict=True)
            )
            words = [builder.zext(builder.load(builder.gep(words, [_INDEX(i)])), _INDEX) for i in range(_GROUP)]
            counts = builder.load(builder.bitcast(counts, _VECTOR.as_pointer()), align=4)
            _write_group(vectors, words, counts, topics.data, scratch.data, tally.data, kind)

    return types.void(columns, values, types.uintp, types.uintp, topics, scratch, tally, types.intp), generate


def table(n_rows: int, n_topics: int) -> np.ndarray:
    """A table of zeros, aligned to a cache line."""
    width = -(-n_topics // LANES) * LANES
    space = np.zeros(n_rows * width + LANES, dtype=np.float32)
    skip = -space.ctypes.data % 64 // space.itemsize
    return space[skip : skip + n_rows * width].reshape(n_rows, width)


def visit(
    rows: Rows,
    chosen: np.ndarray,
    topics: np.ndarray,
    held: np.ndarray,
    steps: tuple[int, int],
    prior: np.ndarray,
    tally: np.ndarray,
) -> np.ndarray:
    """Share out each chosen document's tokens, from its row of counts by topic in `held`, which is renewed.

    `steps` is how often: for most documents, and for hurried ones, where 0 hurries none. If `held` has no rows, or
    zeros, a document starts from the `prior`. The last step adds to `tally`, if that has rows.

    Returns, for each topic, sums over the documents of: its count n, wn², wn times the length, how far n has moved, and
    wn. The weight w stops long documents from deciding the prior.
    """
    scratch, sums = table(_WEIGHTS + _GROUP, len(prior)), np.zeros((5, topics.shape[1]))
    scratch[_PRIOR, : len(prior)] = prior
    _visit(rows, chosen, topics, held, steps[0], steps[1] * (len(prior) > _HURRIED_TOPICS), scratch, tally, sums)
    return sums[:, : len(prior)]


@kernel()
def _visit(
    rows: Rows,
    chosen: np.ndarray,
    topics: np.ndarray,
    held: np.ndarray,
    usual_steps: int,
    hurried_steps: int,
    scratch: np.ndarray,
    tally: np.ndarray,
    sums: np.ndarray,
) -> None:
    indptr, columns, values = rows
    prior, before, after, guess = scratch[_PRIOR], scratch[_BEFORE], scratch[_AFTER], scratch[_GUESS]
    width, last_kind = len(prior), _LEARNING if len(tally) else _EXACT
    for number in range(len(chosen)):
        start, stop = indptr[chosen[number]], indptr[chosen[number] + 1]
        hurried = hurried_steps > 0 and stop - start >= _HURRIED_ENTRIES
        for k in range(width):
            guess[k] = held[number, k] if len(held) else np.float32(0)
        for left in range(hurried_steps if hurried else usual_steps, 0, -1):
            for k in range(width):
                before[k], after[k] = guess[k] * (guess[k] / (guess[k] + _DOUBT)) + prior[k], 0
            kind = last_kind if left == 1 else _ROUGH if hurried else _EXACT
            _share_out(columns, values, start, stop, topics, scratch, tally, kind)
            if hurried and kind != _EXACT:
                _go_onward(guess, after)
            else:
                for k in range(width):
                    guess[k] = after[k]
        length = _total(after)
        say = (_LONG / np.float64(length)) ** 2 if length > _LONG else 1.0
        for k in range(width):
            count = np.float64(after[k])
            sums[0, k] += count
            sums[1, k] += say * count * count
            sums[2, k] += say * count * length
            sums[4, k] += say * count
        if len(held):
            for k in range(width):
                sums[3, k] += abs(after[k] - held[number, k])
                held[number, k] = guess[k]


@kernel(forceinline=True)
def _go_onward(guess: np.ndarray, after: np.ndarray) -> None:
    """Move `guess` to `after`, and on in the same direction, since a step of EM goes only a part of the way."""
    for k in range(len(guess)):
        factor = (after[k] + _SMALL_COUNT) / (guess[k] + _SMALL_COUNT)
        guess[k] = after[k] * (np.float32(1) + _ONWARD * (min(factor, _GREATEST_FACTOR) - np.float32(1)))
    scale = _total(after) / _total(guess)
    for k in range(len(guess)):
        guess[k] *= scale


@kernel(fastmath=True, forceinline=True)
def _total(row: np.ndarray) -> np.float32:
    total = np.float32(0)
    for k in range(len(row)):
        total += row[k]
    return total


@kernel(fastmath=True)
def survey(rows: Rows, seen: np.ndarray) -> float:
    """Mark the words that occur in `seen`, and count the tokens."""
    _, columns, values = rows
    for column in columns:
        seen[column] = True
    tokens = 0.0
    for entry in range(len(values)):
        tokens += values[entry]
    return tokens


@kernel()
def blend(
    start: int,
    stop: int,
    tallies: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    base: np.ndarray,
    topics: np.ndarray,
    keep: float,
    add: float,
    scale: np.ndarray,
) -> None:
    """The M step: `counts = keep · counts + add · Σ tallies` and `topics = (counts + base) · scale`.

    The tallies are moved to `totals`. `base` has a row for each word, or one for all.
    """
    for word in range(start, stop):
        count, total, extra, chances = counts[word], totals[word], base[word if len(base) > 1 else 0], topics[word]
        for k in range(len(scale)):
            count[k] *= keep
        for part in range(len(tallies)):
            tally = tallies[part, word]
            for k in range(len(scale)):
                count[k] += add * tally[k]
                total[k] += tally[k]
                tally[k] = 0
        for k in range(len(scale)):
            chances[k] = (count[k] + extra[k]) * scale[k]
