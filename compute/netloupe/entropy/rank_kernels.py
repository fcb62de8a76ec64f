"""Counting, for every link at once, the pairs that would outscore it if it were removed.

Pairs are never stored. Each node's row of scores is built, used and cleared, so memory is O(N + E).
A row first counts towards every link as it stands. Then it corrects the few links whose removal would
change its scores. Scores are integers, so ties are exact.

Links are met in slots, the positions of the CSR arrays. `tally[slot]` has two columns: the change in the
number of pairs above the link's score, and in the number at or above it.
"""

from typing import Any, NamedTuple

import numpy as np

from netloupe.arrays import Array, Counts, Indices
from netloupe.kernels import kernel

ONE = 2**40
# Two-hop paths followed between two reports of progress.
BATCH = 2_000_000


class Links(NamedTuple):
    """A network whose rows are sorted by `score`, the score of each slot's link once it is removed.

    A common neighbour adds its `worth` to a pair, or `worth + gain` once it has lost a link.
    `levels` are the distinct scores, ascending.
    """

    indptr: Indices
    indices: Indices
    score: Counts
    levels: Counts
    worth: Counts
    gain: Counts
    jaccard: bool


class Row(NamedTuple):
    """Work space for one node x: `total[y]` sums the worth of the common neighbours of x and y."""

    total: Counts
    reached: Indices
    linked_to: Indices  # `linked_to[y] == x` if y is x or a neighbour of x.


@kernel
def common_worth(
    indptr: Indices, indices: Indices, worth: Counts, linked_to: Indices, totals: Counts, node: int
) -> int:
    """Sum over each link's common neighbours, in the slot of its busier end. Returns the next node."""
    work = 0
    while node < len(worth) and work < 10 * BATCH:
        degree = indptr[node + 1] - indptr[node]
        for slot in range(indptr[node], indptr[node + 1]):
            linked_to[indices[slot]] = node
        for slot in range(indptr[node], indptr[node + 1]):
            other = indices[slot]
            other_degree = indptr[other + 1] - indptr[other]
            if other_degree < degree or (other_degree == degree and other < node):
                total = 0
                for far in range(indptr[other], indptr[other + 1]):
                    total += worth[indices[far]] * (linked_to[indices[far]] == node)
                totals[slot] = total
                work += other_degree
        work += 1 + degree
        node += 1
    return node


@kernel
def _first_at_least(values: Array, low: Any, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return int(low)


@kernel
def _jaccard(common: int, degrees: int) -> int:
    """Equal fractions give equal quotients in floating point, and so equal integers."""
    return int(common / (degrees - common) * ONE) if common else 0


@kernel
def _move(tally: Counts, slot: int, score: int, before: int, after: int) -> None:
    tally[slot, 0] += int(after > score) - int(before > score)
    tally[slot, 1] += int(after >= score) - int(before >= score)


@kernel
def _raise_for_all(score: Counts, steps: Counts, low: int, high: int, before: int, after: int) -> None:
    """`_move` for every slot from `low` to `high`, as steps of a running sum."""
    if after >= score[low] and before <= score[high - 1]:
        first = _first_at_least(score, low, high, before)
        if score[first] <= after:
            steps[first, 0] += 1
            steps[_first_at_least(score, first, high, after), 0] -= 1
            steps[_first_at_least(score, first, high, before + 1), 1] += 1
            steps[_first_at_least(score, first, high, after + 1), 1] -= 1


@kernel
def _fill_row(links: Links, row: Row, x: int) -> tuple[int, int]:
    """Returns the number of unlinked nodes that x reaches in two hops, and of paths followed."""
    indptr, indices = links.indptr, links.indices
    total, reached, linked_to = row
    linked_to[x] = x
    for slot in range(indptr[x], indptr[x + 1]):
        linked_to[indices[slot]] = x
    count, paths = 0, 0
    for slot in range(indptr[x], indptr[x + 1]):
        middle = indices[slot]
        worth = links.worth[middle]
        paths += indptr[middle + 1] - indptr[middle]
        for far in range(indptr[middle], indptr[middle + 1]):
            y = indices[far]
            if linked_to[y] != x:
                if total[y] == 0:
                    reached[count] = y
                    count += 1
                total[y] += worth
    return count, paths


@kernel
def _correct_jaccard(links: Links, row: Row, x: int, count: int, tally: Counts, steps: Counts) -> None:
    """Removing x–v takes v from the neighbours of x, which changes every pair (x, y)."""
    indptr, indices, score, total = links.indptr, links.indices, links.score, row.total
    degree = indptr[x + 1] - indptr[x]
    if degree > 1:
        for index in range(count):  # As if v were no neighbour of y: the union shrinks.
            y = row.reached[index]
            degrees = degree + indptr[y + 1] - indptr[y]
            before, after = _jaccard(total[y], degrees), _jaccard(total[y], degrees - 1)
            _raise_for_all(score, steps, indptr[x], indptr[x + 1], before, after)
    for slot in range(indptr[x], indptr[x + 1]):  # Where it is one, the intersection shrinks instead.
        v = indices[slot]
        for far in range(indptr[v], indptr[v + 1]):
            y = indices[far]
            common = total[y]
            if common:
                degrees = degree + indptr[y + 1] - indptr[y]
                assumed = _jaccard(common, degrees - 1 if degree > 1 else degrees)
                _move(tally, slot, score[slot], assumed, _jaccard(common - 1, degrees - 1))


@kernel
def _correct_adamic_adar(
    links: Links, row: Row, x: int, tally: Counts, steps: Counts, sorted_indices: Indices
) -> None:
    """Follow each path x–u–y. Removing one of its links costs the pair u; any other link of u adds to it."""
    indptr, indices, score, total = links.indptr, links.indices, links.score, row.total
    for slot in range(indptr[x], indptr[x + 1]):
        u = indices[slot]
        low, high, worth, gain = indptr[u], indptr[u + 1], links.worth[u], links.gain[u]
        triangles = score[slot] > 0
        for far in range(low, high):
            y = indices[far]
            before = total[y]
            if not before:
                continue
            # The step below also raises the pair for its own two links, which is taken back here.
            _move(tally, slot, score[slot], before + gain, before - worth)
            if y < x or not gain:
                continue
            _raise_for_all(score, steps, low, high, before, before + gain)
            if triangles and before > worth and before <= score[high - 1]:
                _correct_twice_raised(links, row.linked_to, x, u, y, before, tally, sorted_indices)


@kernel
def _correct_twice_raised(
    links: Links,
    linked_to: Indices,
    x: int,
    u: int,
    y: int,
    before: int,
    tally: Counts,
    sorted_indices: Indices,
) -> None:
    """A link u–v between two common neighbours of x and y raises the pair by both gains at once."""
    indptr, score, gain = links.indptr, links.score, links.gain[u]
    for slot in range(_first_at_least(score, indptr[u], indptr[u + 1], before), indptr[u + 1]):
        if score[slot] > before + 2 * gain:
            return
        v = links.indices[slot]
        other = links.gain[v]
        if linked_to[v] == x and v != x and (other < gain or (other == gain and v < u)):
            found = _first_at_least(sorted_indices, indptr[v], indptr[v + 1], y)
            if found < indptr[v + 1] and sorted_indices[found] == y:
                _move(tally, slot, score[slot], before + gain, before + gain + other)
                _move(tally, slot, score[slot], before + other, before)


@kernel
def count_rows(
    links: Links,
    row: Row,
    nodes: Indices,
    done: int,
    histogram: Counts,
    exact: bool,
    tally: Counts,
    steps: Counts,
    sorted_indices: Indices,
) -> int:
    """Take rows from `nodes[done:]`, and return how many are done.

    `histogram[2i + 1]` counts the pairs that score `levels[i]`, and `histogram[2i]` those just below it.
    Exact rows count each pair from its lower node and make the corrections; sampled rows count all theirs.
    """
    indptr, levels = links.indptr, links.levels
    work, last_score, last_bin = 0, -1, 0
    while done < len(nodes) and work < BATCH:
        x = nodes[done]
        count, paths = _fill_row(links, row, x)
        if exact and links.jaccard:
            _correct_jaccard(links, row, x, count, tally, steps)
        elif exact:
            _correct_adamic_adar(links, row, x, tally, steps, sorted_indices)
        for index in range(count):
            y = row.reached[index]
            score, row.total[y] = row.total[y], 0
            if y > x or not exact:
                if links.jaccard:
                    score = _jaccard(score, indptr[x + 1] - indptr[x] + indptr[y + 1] - indptr[y])
                if score != last_score:  # A hub's neighbours come in long runs of one score.
                    level = _first_at_least(levels, np.int64(0), len(levels), score)
                    last_score, last_bin = score, 2 * level + (level < len(levels) and levels[level] == score)
                histogram[last_bin] += 1
        work += 1 + paths
        done += 1
    return done
