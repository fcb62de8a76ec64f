"""pandas heads unnamed columns 0, 1, 2 and so on. A list of links may start with that row too."""

from collections import defaultdict
from math import prod

import numpy as np

from netloupe.io.messages import Ambiguous, shown
from netloupe.io.names import number_ends
from netloupe.io.tables.table import Table
from netloupe.io.values import counts_up

Pairs = list[tuple[int, int]]

_ROWS_JUDGED = 2000
# The odds on a header before any row is seen. The programs that write spaces by default write no header.
_PRIOR_ODDS = {" ": 1 / 40}
# No sign counts for more than this, so it takes two to drop the row without asking.
_STRONGEST_SIGN = 30
_NOTABLE, _DOUBTFUL, _CERTAIN = 0.01, 1, 200


def numbers_the_columns(table: Table) -> bool:
    """Whether the first row is such a header. If the rows below leave that in doubt, it is a question."""
    first, below = table.head[0], table.head[1:]
    if len(first) < 2 or not below or not counts_up(first):
        return False
    if (table.rows.widths[: len(table.head)] != table.rows.widths[0]).any():
        return False
    if first[0] == "1":
        return len(table.rows) - 1 == len(first) > 3
    for column in range(len(first)):
        cells = table.sample(column)[1:]
        if cells and not any(cell.isdecimal() for cell in cells):
            return True
    if len(first) > 3:
        return len({row[0] for row in table.head}) < len(table.head) or len(table.rows) <= len(first) + 1
    if len(first) == 3 and len(below) == 3 and all(row[at : at + 1] == ["0"] for at, row in enumerate(below)):
        return True
    return not table.opens_with_direction and len(below) >= 5 and _is_no_link(table)


def _is_no_link(table: Table) -> bool:
    rows = table.rows[1:_ROWS_JUDGED]
    cells = list(zip(rows.column(0).to_pylist(), rows.column(1).to_pylist(), strict=True))
    pairs = [(int(a), int(b)) for a, b in cells if a.isdecimal() and b.isdecimal() and len(a + b) < 40]
    if cells.count(("0", "1")) == 1 and len(set(cells)) == len(cells):
        return True
    if table.first_row_stands_alone and not any({2, 3} & set(pair) for pair in pairs):
        return True
    signs = [1 / max(chance, 1 / _STRONGEST_SIGN) for chance in _chances(table, pairs)]
    odds = _PRIOR_ODDS.get(table.sheet.separator or "", 1) * prod(signs)
    line = f"Line {table.rows.lines[0]}, {shown(', '.join(table.head[0]))},"
    doubt = f"{line} may be pandas' header, or a link."
    if odds > _CERTAIN:
        table.notes.append(f"{line} fits none of the links below, so it is read as pandas' header.")
    elif odds > _DOUBTFUL:
        raise Ambiguous(doubt, "header", {"yes": "it is the header", "no": "it is a link"})
    elif odds > _NOTABLE:
        table.notes.append(f"{doubt} It fits the links below, so it is read as one; if not, set header.")
    return odds > _CERTAIN


def _chances(table: Table, pairs: Pairs) -> list[float]:
    """For each thing known of the first row: how much likelier it is of a link than of a header."""
    count, listed = len(pairs), set(pairs)
    is_index = table.width == 3 and table.could_number_rows(0)
    if (is_index or counts_up(table.sample(0))) and (1, 0) not in listed:
        # A link after its row's number, or the start of a path.
        return []
    weights = table.sample(2)[1:]
    chances = [
        1 if _is_in_order(pairs) else _share(0, count),
        min(1, 2 * _share(sum(a < b for a, b in pairs), count)),
        _share(weights.count("2"), len(weights)) if table.width == 3 else 1,
    ]
    if (0, 1) in listed:
        # Without weights, both readings give the same network.
        return [*chances, _share(count - len(listed), count)] if table.width == 3 else []
    returned = sum((b, a) in listed for a, b in listed if a != b)
    one_way = sum(a != b for a, b in listed) - returned
    if (1, 0) in listed:
        return [*chances, (returned + 1) / one_way]
    chances.append(_share(one_way, one_way + returned))
    if not any(0 in pair for pair in pairs) and (leaves := _other_leaves(table)) is not None:
        return [*chances, leaves]
    linked = _chance_of_first_link(pairs, len(table.rows))
    return [*chances, linked / (1 - linked)]


def _share(found: int, count: int) -> float:
    """Of the rows, counting the first as one that is found."""
    return (found + 1) / (count + 1)


def _is_in_order(pairs: Pairs) -> bool:
    """As when the links are sorted, or the nodes are numbered as they come up."""
    low = all(min(pair) <= 2 * position for position, pair in enumerate(pairs[:5], 1))
    return low or any(list(end) == sorted(end) for end in zip(*pairs, strict=True))


def _other_leaves(table: Table) -> float | None:
    """If node 0 is only in the first row: the share of nodes that have one link, as it would."""
    ends, _ = number_ends(table.rows.column(0), table.rows.column(1))
    degree = np.bincount(ends.ravel())
    return None if degree[ends[0, 0]] > 1 else np.count_nonzero(degree == 1) / len(degree)


def _chance_of_first_link(pairs: Pairs, rows: int) -> float:
    """That nodes 0 and 1 are linked, judged by their numbers and by what else they are linked to."""
    near: dict[int, set[int]] = defaultdict(set)
    for a, b in pairs:
        near[a].add(b)
        near[b].add(a)
    later = [node for node in near if node > 1][:4]
    numbered_as_met = later == [2, 3, 4, 5]
    ends = sum(map(len, near.values()))
    paths = sum(len(others) * (len(others) - 1) for others in near.values())
    closed = sum(len(near[a] & near[b]) for a, b in {(min(pair), max(pair)) for pair in pairs})
    following = [node + 1 in near[node] for node in range(1, 20) if node in near]
    causes = [
        0.9 * (len(pairs) == rows - 1 and 1 not in _reached(near, 0)),
        0.9 * numbered_as_met,
        sum(following) / (len(following) + 1),
        len(near[0]) * len(near[1]) / (ends + 1) * len(pairs) / rows,
        *[2 * closed / (paths + 1)] * len(near[0] & near[1]),
    ]
    return min(0.98, 1 - prod(1 - min(cause, 1) for cause in causes))


def _reached(near: dict[int, set[int]], start: int) -> set[int]:
    reached, frontier = {start}, {start}
    while frontier := {other for node in frontier for other in near[node]} - reached:
        reached |= frontier
    return reached
