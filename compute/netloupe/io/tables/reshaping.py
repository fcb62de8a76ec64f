"""Tables that become a plain edge list once reshaped: transposed, or with several nodes in a cell."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.io import vocabulary
from netloupe.io.cells import is_among, is_empty, texts
from netloupe.io.messages import Ambiguous, shown
from netloupe.io.options import LIST_MARKS, ReadOptions
from netloupe.io.tables.ends import arrow_column, named_pair
from netloupe.io.tables.evidence import Evidence
from netloupe.io.tables.rows import Rows
from netloupe.io.tables.table import Table

# Cytoscape names a link 'A (interacts with) B'; igraph and others write 'A--B' or 'A -> B'.
_BOTH_ENDS = r"^(?P<source>.+?)(?: \((?:{})\) | ?--?> ?| ?-- ?)(?P<target>.+)$"
# Marks that are common inside names, and so take more evidence.
_INSIDE_NAMES = "space", "slash", "and"


def _columns(table: Table) -> list[pa.Array]:
    return [table.rows.column(column) for column in range(table.width)]


def _transposed(table: Table) -> tuple[Rows, list[str] | None]:
    """The rows as columns, and the header that their first cells make."""
    rows, labels = table.rows, [row[0] for row in table.head]
    header = labels if vocabulary.named_ends(labels) or vocabulary.paired_ends(labels) else None
    if header or (table.header and not table.header[0]):
        rows = rows.without_first_column()
    places = np.arange(rows.widths.min())
    columns = [
        rows.cells.take(start + step * places) for start, step in zip(rows.starts, rows.steps, strict=True)
    ]
    return Rows.of_columns(columns, np.full(len(places), rows.lines[0])), header


def transpose(table: Table) -> None:
    rows, table.header = _transposed(table)
    table.replace_rows(rows)


def transposed_fit(table: Table) -> bool | None:
    """Whether the first two rows are sources and targets. None if they may be, and may not."""
    if len(table.rows) not in (2, 3) or len({len(row) for row in table.head}) > 1 or len(table.head[0]) < 5:
        return False
    if table.header and not all(name.isdecimal() for name in table.header[1:]):
        return False
    rows, header = _transposed(table)
    evidence = Evidence(rows, len(table.rows))
    whole = evidence.in_whole_numbers(0) and evidence.in_whole_numbers(1)
    if header or evidence.nodes(0, 1) < 3:
        return header is not None
    if evidence.containment(0, 1) > 0.3 and not evidence.loops(0, 1):
        return (whole or evidence.in_words(0)) and (len(table.rows) == 2 or not evidence.in_words(2))
    return None if whole else False


def drop_saved_indexes(table: Table) -> None:
    """A table gains an index each time that it is read and saved. The last may hold a matrix's labels."""
    if not table.header:
        return
    header = [re.sub(rf"^({vocabulary.SAVED_INDEX})$", "", name) for name in table.header]
    while len(header) > 3 and header[:2] == ["", ""] and table.could_number_rows(0):
        del header[0]
        table.replace_rows(table.rows.without_first_column())
    table.header = header
    table.replace_rows(table.rows)


def put_labels_first(table: Table) -> None:
    """A matrix may have its labels last, or after columns that describe the nodes, such as an id."""
    header = [*table.header, ""][: table.width] if table.header else []
    if len(header) <= len(table.rows) or len(table.rows) < 3:
        return
    for column in (0, 1, 2, 3, len(header) - 1):
        labels = set(table.sample(column))
        if len(labels) == len(table.head) and labels <= set(header):
            break
    else:
        return
    if column and not table.holds_numbers(column):
        order = [column, *(range(column + 1, len(header)) or range(column))]
        table.header = [header[each] for each in order]
        table.replace_rows(Rows.of_columns([table.rows.column(each) for each in order], table.rows.lines))


def split_named_links(table: Table) -> None:
    """Give a table whose rows name both ends in one cell a source and a target column."""
    if named_pair(table):
        return
    names = list(map(vocabulary.plain, table.names))
    # Names may hold brackets too, so Cytoscape's own column of interactions is used if it is there.
    kinds = table.evidence.values[names.index("interaction")] if "interaction" in names[:30] else set()
    stated = "|".join(kind for kind in sorted(kinds)[:100] if re.fullmatch(r"[\w -]{1,100}", kind))
    exact, loose = _BOTH_ENDS.format(stated), _BOTH_ENDS.format("[^()]*")
    for column in table.evidence.columns:
        if table.width > 1 and names[column] not in ("name", "sharedname", "edge", "link"):
            continue
        if not table.all_match(column, loose):
            continue
        cells, others = table.rows.column(column), _columns(table)
        ends = pc.coalesce(pc.extract_regex(cells, exact), pc.extract_regex(cells, loose)).flatten()
        # Unless the ends have columns too, or these are names such as 'Paris (Texas) Airport'.
        if any(pc.all(pc.equal(ends[0], other)).as_py() for other in others):
            return
        if table.width == 1 or any("interaction" in name for name in names) or is_among(*ends).any():
            table.notes.append(f"The source and the target are taken from {shown(table.names[column])}.")
            table.header = ["source", "target", *table.names]
            columns = [*(end.fill_null("") for end in ends), *others]
            table.replace_rows(Rows.of_columns(columns, table.rows.lines))
            return


def split_listed_ends(table: Table, options: ReadOptions) -> None:
    """Give each name in a cell such as 'Ann; Bob' a row of its own."""
    if options.split == "none" or table.width < 2:
        return
    chosen = [
        table.position(getattr(options, option), option)
        for option in ("source_column", "target_column")
        if getattr(options, option) is not None
    ]
    named = named_pair(table) or (tuple(chosen) if len(chosen) == 2 else None)
    ends, found = {*(named or (0, 2 if arrow_column(table) else 1)), *chosen}, {}
    for column in table.evidence.columns:
        is_end = column in ends or (not named and vocabulary.names_nominee(table.names[column]))
        if is_end or (not named and (table.evidence.in_words(column) or table.evidence.lists_ids(column))):
            for name, mark in LIST_MARKS.items():
                wanted = (
                    name == options.split
                    and is_end
                    and any(mark in cell for cell in table.evidence.values[column])
                )
                if wanted or (options.split is None and _holds_lists(table, column, name, is_end)):
                    found[column] = mark
                    break
    for column, mark in found.items():
        _explode(table, column, mark)


def _items(cell: str, mark: str) -> list[str]:
    return [item for each in cell.strip("[]{}").split(mark) if (item := each.strip(" '\""))]


def _holds_lists(table: Table, column: int, name: str, is_end: bool) -> bool:
    """Yes if the cells' parts are nodes elsewhere. An end whose parts merely recur is a question."""
    evidence, mark = table.evidence, LIST_MARKS[name]
    values = evidence.values[column]
    lists = {cell: items for cell in values if mark in cell and len(items := _items(cell, mark)) > 1}
    if not lists:
        return False
    items = [item for each in lists.values() for item in each]
    elsewhere = evidence.found_in(set(evidence.columns) - {column}, [*lists, *items])
    if len(elsewhere & set(lists)) > 0.1 * len(lists):
        return False
    # Codes such as sp|P04637|HUMAN have a part in common.
    if len(lists) == len(values) > 5 and set.intersection(*map(set, lists.values())) - elsewhere:
        return False
    singles = {item for cell in values - set(lists) for item in _items(cell, mark)}
    known = sum(item in elsewhere or (is_end and item in singles) for item in items) / len(items)
    # 'Lee, Ann' is a name, and 'Ann, Bob, Cy' is a list.
    varied = len({len(_items(cell, mark)) for cell in values}) > (2 if mark == "," else 1)
    common = len(lists) > max(1, 0.2 * len(values))
    if name in _INSIDE_NAMES:
        certain, possible = (
            known > 0.8 and common,
            sum(item in elsewhere for item in items) > 0.3 * len(items),
        )
    else:
        certain = known > 0.6 or (known > 0.3 and varied and len(lists) > 2)
        possible = known > 0 or len(set(items)) < 0.9 * len(items)
    if is_end and (varied or mark == ";") and common and possible and not certain:
        raise Ambiguous(
            f"Cells of {shown(table.names[column])}, such as {shown(min(lists))}, may list several nodes.",
            "split",
            {name: "each cell is a list of nodes", "none": "each cell is one name"},
        )
    return certain


def _explode(table: Table, column: int, mark: str) -> None:
    columns = _columns(table)
    bracketed = any(re.fullmatch(r"[\[{].*[\]}]", cell) for cell in table.sample(column))
    lists = pc.split_pattern(
        pc.utf8_trim(columns[column], "[]{}" * bracketed + mark * (len(mark) == 1)), mark
    )
    items, row = (
        pc.utf8_trim(lists.flatten(), " " + "'\"" * bracketed),
        np.asarray(lists.value_parent_indices()),
    )
    kept = ~is_empty(items) | (np.diff(row, prepend=-1) > 0)
    columns = [each.take(row[kept]) for each in columns]
    columns[column] = texts(items.filter(kept))
    table.notes.append(f"Cells of {shown(table.names[column])} list several nodes, and each gets its link.")
    table.replace_rows(Rows.of_columns(columns, table.rows.lines[row[kept]]))
