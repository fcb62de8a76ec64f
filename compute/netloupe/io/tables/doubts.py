"""Checks of an edge list against the network that it gives, for readings that its cells alone allow."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Indices
from netloupe.io.cells import matches
from netloupe.io.links import Links
from netloupe.io.messages import Ambiguous, shown
from netloupe.io.names import number_ends, renumbered
from netloupe.io.tables.table import Table
from netloupe.io.values import is_number

# R's make.names replaces these by dots.
_NOT_IN_R_NAMES = r"[^\p{L}\p{N}._]"


def skip_size_line(table: Table) -> None:
    """Drop an opening line that counts the nodes and the links below it."""
    first, count = table.head[0], len(table.rows) - 1
    if table.header or count < 3 or not re.fullmatch(r"\d{1,18}( \d{1,18}){1,2}", " ".join(first)):
        return
    sizes = [int(cell) for cell in first]
    if not sizes[0] or any(len(row) < 2 for row in table.head):
        return
    # A file that lists each link both ways may count it once.
    links = next((size for size in reversed(sizes) if count in (size, 2 * size)), None)
    if links is None or (len(sizes) == 3 and sizes[2] != links and table.width == 3):
        return
    sizes.remove(links)
    names = number_ends(table.rows[1:].column(0), table.rows[1:].column(1))[1]
    numbered = matches(names, r"\d{1,18}").all()
    largest = pc.max(names.cast(pa.int64())).as_py() if numbered else 0
    if max(sizes) < largest and max(sizes) != len(names):
        return
    exact = max(sizes) in (len(names), largest, largest + 1)
    unlike_a_link = len(first) != table.width or not numbered or sizes[1:] == sizes[:1]
    if unlike_a_link or (links > largest and (exact or count >= 20)):
        table.skip([0], "counts of nodes and links")
    elif count >= 5 and (exact or links > largest):
        line = int(table.rows.lines[0])
        raise Ambiguous(
            f"Line {line}, {shown(' '.join(first))}, could be a link, or could count the nodes and links.",
            "first_line",
            {str(line + 1): "it holds the counts", str(line): "it is a link"},
        )


def check_first_link(table: Table, links: Links) -> None:
    """A header that was taken for a link gives two nodes that are linked to nothing else."""
    sources, targets = links.sources, links.targets
    if len(sources) < 4:
        return
    first = [links.names[end[0]].as_py() for end in (sources, targets)]
    numbers = [all(map(is_number, row[:2])) for row in table.head]
    if all(numbers) or np.isin([sources[1:], targets[1:]], [sources[0], targets[0]], kind="table").any():
        return
    others = links.names.take(np.concatenate([sources[1:100], targets[1:100]])).to_pylist()
    if {_pattern(name) for name in first} <= set(map(_pattern, others)):
        return
    degree = np.bincount(np.concatenate([sources, targets]))
    lone_pairs = np.count_nonzero((degree[sources] == 1) & (degree[targets] == 1)) - 1
    problem = f"{shown(first[0])} and {shown(first[1])}, on line {table.rows.lines[0]}, appear nowhere else."
    if lone_pairs < 0.05 * len(sources):
        raise Ambiguous(problem, "header", {"yes": "that line is the header", "no": "it is a link"})
    table.notes.append(f"{problem} They are read as a link; if they are the header, say so with that option.")


def _pattern(name: str) -> str:
    """Equal for n1 and n27, and for any two single letters."""
    return re.sub(r"\d+", "0", name) if len(name) > 1 or name.isdigit() else "letter"


def with_names_restored(
    table: Table, codes: Indices, names: pa.Array, ends: tuple[int, int]
) -> tuple[Indices, pa.Array]:
    """Where one end went through R's column names, 'Ann.Lee' there is 'Ann Lee' in the other, and X7 is 7."""
    for end, column in enumerate(ends):
        if not any("." in cell or re.match(r"X\d", cell) for cell in table.sample(column)):
            continue
        mangled = pc.replace_substring_regex(names, _NOT_IN_R_NAMES, ".")
        mangled = pc.replace_substring_regex(mangled, r"^(\d)", r"X\1")
        changed = np.asarray(pc.not_equal(mangled, names))
        original = np.flatnonzero(changed)
        if changed[codes[:, end]].any() or len(pc.unique(mangled.take(original))) < len(original):
            continue
        twin = np.asarray(pc.index_in(names, mangled.take(original)).fill_null(-1))
        if (twin >= 0).any() and not (twin[codes[:, 1 - end]] >= 0).any():
            restored = names.take(np.where(twin >= 0, original[twin], np.arange(len(names))))
            example = int((twin >= 0).argmax())
            table.notes.append(
                f"Names that R respelt are matched, such as {shown(names[example].as_py())} with "
                f"{shown(restored[example].as_py())}: {np.count_nonzero(twin >= 0):,}."
            )
            return renumbered(codes, restored, restored)
    return codes, names
