"""Whether the two ends of an edge list share numbers but not a meaning, as plant 1 and pollinator 1 do."""

import numpy as np
from scipy import sparse

from netloupe.io import vocabulary
from netloupe.io.links import Links
from netloupe.io.messages import Ambiguous, shown
from netloupe.io.options import ReadOptions
from netloupe.io.tables.ends import named_pair
from netloupe.io.tables.table import Table

_PATHS_JUDGED = 1_000_000


def has_two_modes(table: Table, links: Links, ends: tuple[int, int], options: ReadOptions) -> bool:
    """Yes if the header names two kinds of node. Ends that each count from the start may be a question."""
    if options.modes is not None:
        return options.modes == "two"
    if not all(map(table.holds_numbers, ends)) or not len(links.sources):
        return False
    kinds = [table.names[end] for end in ends]
    is_movielens = table.sheet.separator == "::" and table.width == 4
    if is_movielens or vocabulary.names_two_modes(*kinds):
        return True
    if links.directed is not None:
        return False
    anonymous = not table.header or named_pair(table) or min(map(len, kinds)) == 1
    anonymous = bool(anonymous or any(map(vocabulary.names_nominee, kinds)))
    # The nodes are in numeric order, so an end that is numbered on its own fills the first positions.
    sent, received = (np.bincount(end) for end in (links.sources, links.targets))
    coverage = 0.95 if anonymous else 0.7
    if not all(
        uses[0] and np.count_nonzero(uses) >= max(2, coverage * len(uses)) for uses in (sent, received)
    ):
        return False
    sizes = int(np.count_nonzero(sent)), int(np.count_nonzero(received))
    shared = min(len(sent), len(received))
    loops_by_chance = float(sent[:shared] @ received[:shared]) / len(links.sources)
    problem = (
        f"{shown(kinds[0])} has {sizes[0]:,} numbers and {shown(kinds[1])} has {sizes[1]:,}, "
        "each counted from the start, as if they were two kinds of node."
    )
    likely = _are_two_kinds(links, min(sizes), max(sizes), loops_by_chance, anonymous)
    if likely:
        choices = {"two": "two kinds of node, numbered separately", "one": "the same number is the same node"}
        raise Ambiguous(problem, "modes", choices)
    if likely is None:
        table.notes.append(f"{problem} They are read as one kind; if they are two, set modes to two.")
    return False


def _are_two_kinds(
    links: Links, fewer: int, more: int, loops_by_chance: float, anonymous: bool
) -> bool | None:
    """None if the links look the same as pairs of one kind that were drawn at random."""
    sources, targets = links.sources, links.targets
    loops = int(np.count_nonzero(sources == targets))
    # A square matrix in long form has a loop at every node.
    has_loops = 0 < loops != len(links.names)
    if has_loops and not anonymous:
        return True
    if (sources <= targets).all() or (sources >= targets).all():
        return False
    if more >= 1.3 * fewer and (has_loops or not anonymous):
        return True
    if not has_loops:
        return bool(more >= 2 * fewer >= 6 and len(sources) > 1.5 * more and loops_by_chance < 4)
    if fewer < 5 or len(sources) < 2 * more or _beyond_chance(loops, loops_by_chance):
        return False
    # Random pairs repeat, where a table of two kinds seldom does.
    pairs = np.sort(sources.astype(np.int64) << 32 | targets)
    return None if (pairs[1:] == pairs[:-1]).any() else _is_unstructured(links)


def _is_unstructured(links: Links) -> bool | None:
    """Whether links are returned, and close triangles, only as often as if the targets were other nodes."""
    no_loop = (links.sources != links.targets).astype(float)
    matrix = sparse.csr_array((no_loop, (links.sources, links.targets)), (len(links.names),) * 2)
    sent, received = matrix.sum(axis=1), matrix.sum(axis=0)
    count = int(np.searchsorted(np.cumsum(matrix @ sent), _PATHS_JUDGED)) + 1
    first = matrix[:count]
    (returned, returned_by_chance), closed = (
        (paths.multiply(first).sum(), sent[:count] @ (paths @ received) / sent.sum())
        for paths in (matrix.T.tocsr()[:count], first @ matrix)
    )
    if returned == first.sum() or _beyond_chance(returned, returned_by_chance) or _beyond_chance(*closed):
        return False
    # An undirected network lists no link both ways.
    return None if not returned and returned_by_chance > 3 else True


def _beyond_chance(found: float, expected: float) -> bool:
    return bool(found > 1.2 * expected + 3 * expected**0.5)
