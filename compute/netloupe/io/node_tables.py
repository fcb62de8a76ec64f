"""Node tables: attributes, and the names that nodes are shown by."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array
from netloupe.core.errors import InputError
from netloupe.core.progress import report
from netloupe.io import vocabulary
from netloupe.io.account import Account
from netloupe.io.cells import is_empty, matches, texts
from netloupe.io.links import Links, without_links
from netloupe.io.messages import Advice, Ambiguous, ReadingError, listed, shown
from netloupe.io.names import distinct_cells, index_names, spelt_as
from netloupe.io.options import LIST_MARKS, ReadOptions
from netloupe.io.tables.ends import candidate_pairs, named_pair
from netloupe.io.tables.table import Table, column_position
from netloupe.io.values import as_objects, as_text, typed, unescaped


def looks_like_node_table(table: Table) -> bool:
    """A header that starts with an id, one row per id, and no two columns that name the same nodes."""
    header = table.header
    if not header or vocabulary.named_ends(header) or vocabulary.id_column(header[:1]) is None:
        return False
    if [vocabulary.plain(name) for name in header[:2]] == ["id", "label"]:
        return True
    ids, evidence = table.rows.column(0), table.evidence
    if len(pc.unique(ids)) < len(ids) or len(header) == 1:
        return len(header) == 1
    if any(_refers_to_rows(table, column) for column in evidence.columns[1:]):
        return False
    if vocabulary.label_columns(header[1:]):
        return not (table.width > 3 and named_pair(table))
    # Read as links, places would give about as many nodes as rows.
    if vocabulary.names_place(header[1:3]) and evidence.nodes(1, 2) > 0.7 * evidence.count:
        return True
    if named_pair(table) or (len(header) > 2 and _name_same_nodes(table, *candidate_pairs(table)[0])):
        return False
    kinds = [vocabulary.names_kind_of_node(name) for name in header[1:3]]
    return not (kinds == [True, True] and vocabulary.plain(header[0]) == "id")


def _refers_to_rows(table: Table, column: int) -> bool:
    """Whether the column holds other rows' ids or names, singly or in lists."""
    evidence = table.evidence
    if not (
        evidence.lists_ids(column)
        or evidence.in_words(column)
        or vocabulary.names_nominee(table.names[column])
    ):
        return False
    cells = evidence.values[column]
    items = {
        item.strip(" []'\"") for mark in LIST_MARKS.values() for cell in cells for item in cell.split(mark)
    }
    keys = [key for key in evidence.columns[: min(column, 2)] if evidence.is_unique(key)]
    return any(
        len(evidence.found_in([key], items)) > 0.3 * len(cells) and not evidence.echoes(column, (key,))
        for key in keys
    )


def _name_same_nodes(table: Table, first: int, second: int) -> bool:
    evidence = table.evidence
    # Columns of group numbers overlap too, but repeat their pairs.
    nodes = evidence.in_words(first) or (
        evidence.in_whole_numbers(first) and evidence.repeats(first, second) < 0.05
    )
    return nodes and evidence.overlap(first, second) > 0.3 and evidence.loops(first, second) < 0.01


def nodes_only(table: Table, options: ReadOptions, account: Account) -> Links:
    links = without_links(texts([]), account)
    key = add_node_table(links, table, options)
    account.columns = tuple(table.names)
    account.roles = tuple("id" if column == key else "attribute" for column in range(table.width))
    account.notes[:] = ["This is a node table: it has no links. Add it to the network that it describes."]
    return links


def add_node_table(links: Links, table: Table, options: ReadOptions) -> int:
    """Join the table's columns to the nodes by id, and return the id's column. New ids become nodes."""
    table.refuse_long_rows(table.width)
    key = _key_column(table, links.names)
    table.skip(is_empty(table.rows.column(key)), "no id")
    known = len(links.names)
    ids = spelt_as(links.names, unescaped(table.rows.column(key)))
    (old, rows), names = index_names(links.names, ids)
    if known and old[-1] != known - 1:
        (old, rows), names = index_names(links.names, ids, exact=True)
    if known and not (rows < known).any():
        raise InputError(
            f"No id in the node table is a node of the network. The table has "
            f"{listed(map(shown, table.rows.column(key)[:3].to_pylist())) or 'none'}; "
            f"the network has {listed(map(shown, links.names[:3].to_pylist()))}."
        )
    _refuse_conflicts(table, key, rows)
    links.names, links.typed_names = names, links.typed_names if len(names) == known else None
    links.attributes = {name: _spread(values, old, len(names)) for name, values in links.attributes.items()}
    labels = vocabulary.label_columns(table.names)
    for column, name in enumerate(distinct_names(table.names)):
        # Netzschleuder adds the places in its own drawing as _pos.
        if column != key and name != "_pos":
            cells = table.rows.column(column)
            report(column / table.width, "Reading the node table")
            values = as_text(cells) if name in labels else _typed_or_text(cells, table, options)
            _update(links, name, _spread(values, rows, len(names)))
    links.labelled = links.labelled or any(name != table.names[key] for name in labels)
    described = np.count_nonzero(np.bincount(rows)[:known])
    links.account.notes.append(
        f"The node table describes {described:,} of {known:,} nodes"
        + (f", and adds {len(names) - known:,} without links." if len(names) > known else ".")
    )
    return key


def _typed_or_text(cells: pa.Array, table: Table, options: ReadOptions) -> Array:
    """An attribute is only shown, so a doubtful 1,234 can stay as it was typed."""
    try:
        return typed(cells, options.decimal, table.sheet.separator)
    except Ambiguous:
        return as_text(cells)


def distinct_names(names: list[str]) -> list[str]:
    seen: dict[str, int] = {}
    for name in names:
        unique, copy = name, 1
        while unique in seen:
            copy += 1
            unique = f"{name} ({copy})"
        seen[unique] = 0
    return list(seen)


def _key_column(table: Table, names: pa.Array) -> int:
    """The column named as the id, unless another one matches far more of the network's nodes."""
    named = vocabulary.id_column(table.names) or 0
    if vocabulary.plain(table.names[0]) == "index":
        named = 0

    def known_in(column: int) -> int:
        return int(pc.sum(pc.is_in(names, table.rows.column(column)), min_count=0).as_py())

    if not len(names) or 2 * known_in(named) >= len(names):
        return named
    found = [known_in(column) for column in range(min(table.width, 30))]
    best = int(np.argmax(found))
    return best if named >= len(found) or found[best] > 2 * found[named] else named


def _refuse_conflicts(table: Table, key: int, rows: Array) -> None:
    first: dict[int, int] = {}
    for row in np.flatnonzero(np.bincount(rows)[rows] > 1).tolist():
        earlier = first.setdefault(rows[row], row)
        if table.rows.row(earlier) != table.rows.row(row):
            raise InputError(
                f"Lines {table.rows.lines[earlier]:,} and {table.rows.lines[row]:,} of the node table both "
                f"describe {shown(table.rows.row(row)[key])}, and they differ."
            )


def _spread(values: Array, positions: Array, count: int) -> Array:
    """Per-node values from those of some nodes; the others get None or NaN."""
    if np.bincount(positions, minlength=count).all():
        column = np.empty(count, values.dtype)
    else:
        column = np.full(count, np.nan) if values.dtype.kind in "iuf" else np.full(count, None, object)
    column[positions] = values
    return column


def _update(links: Links, name: str, values: Array) -> None:
    old = links.attributes.get(name)
    links.attributes[name] = new = _updated(old, values)
    if old is not None and (changed := (pd.notna(old) & (old.astype(object) != new.astype(object))).sum()):
        links.account.notes.append(
            f"The node table replaces {changed:,} of the earlier values of {shown(name)}."
        )


def _updated(old: Array | None, new: Array) -> Array:
    """A column that was there already keeps its values wherever the new one has none."""
    if old is None or not (gaps := pd.isna(new)).any():
        return new
    numeric = old.dtype.kind in "iuf" and new.dtype.kind in "iuf"
    return np.where(gaps, old if numeric else old.astype(object), new)


def choose_names(links: Links, wanted: str | None) -> str:
    """Name the nodes by an attribute or leave them their ids, and return which it was.

    Unasked, labels replace ids that are mere serial numbers, provided that no two are the same.
    """
    attributes = list(links.attributes)
    if wanted is not None and wanted.casefold() == "id":
        return "id"
    if wanted is not None:
        candidates = [attributes[column_position(attributes, wanted, "names")]]
    elif links.labelled or (links.labelled is None and attributes and _are_serial(links.names)):
        candidates = vocabulary.label_columns(attributes)
    else:
        return "id"
    ids = links.names
    for candidate in candidates:
        labels = _labels(links.attributes[candidate])
        labels = pc.if_else(pc.equal(labels, ""), ids, labels)
        codes, distinct = distinct_cells(labels)
        if len(distinct) == len(labels):
            del links.attributes[candidate]
            if labels.equals(ids):
                return "id"
            links.attributes["id" if "id" not in links.attributes else "file id"] = as_objects(ids)
            links.names, links.typed_names = labels, None
            return candidate
        again = labels[int((codes != np.arange(len(codes))).argmax())].as_py()
        repeated = f"Several nodes have the {candidate} {shown(again)}"
        if wanted is not None:
            raise ReadingError(f"{repeated}.", Advice("To name them by something else", ("names",)))
        links.account.notes.append(f"{repeated}, so it is kept as an attribute.")
    return "id"


def _labels(values: Array) -> pa.Array:
    """As trimmed text, empty where there is none. Whole numbers have no decimals."""
    column = pd.Series(values, dtype=object) if values.dtype == object else pd.Series(values).convert_dtypes()
    return texts(column.astype("str").str.strip().fillna(""))


def _are_serial(ids: pa.Array) -> bool:
    return bool(matches(ids, r"-?\d+(\.0)?|[nv_]\d+(::n\d+)*").all())
