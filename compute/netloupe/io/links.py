"""What every format's reader returns: the links as the file lists them, and how it was understood."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.arrays import Array, Floats, Indices
from netloupe.io.limits import check_limit
from netloupe.io.rows import TEXT, as_mask, matches


@dataclass(kw_only=True)
class Account:
    """How a file was understood. Readers fill in what applies to their format."""

    format: str = ""
    layout: str | None = None
    encoding: str | None = None
    separator: str | None = None
    part: str | None = None
    parts: tuple[str, ...] = ()
    header_line: int | None = None
    columns: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    preview: tuple[tuple[str, ...], ...] = ()
    preview_lines: tuple[int, ...] = ()
    rows: int = 0
    weight: str | None = None
    skipped: dict[str, Array] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Links:
    """Positions in `names`, with repeats and loops still in. `directed` is None if the file doesn't say.

    `labelled` says that a label attribute is meant to name the nodes, whatever their ids look like.
    """

    sources: Indices
    targets: Indices
    names: pa.Array
    weights: Floats | None = None
    directed: bool | None = None
    lines: Indices | None = None
    times: Array | None = None
    attributes: dict[str, Array] = field(default_factory=dict)
    labelled: bool | None = None
    account: Account = field(default_factory=Account)

    def keep(self, which: Array) -> None:
        """Keep these links only; a position given twice repeats its link."""
        for name in ("sources", "targets", "weights", "lines", "times"):
            if (values := getattr(self, name)) is not None:
                setattr(self, name, values[which])

    def mirror(self, undirected: Array) -> None:
        """State the direction, given which links are undirected. Among arcs, those go both ways."""
        self.directed = not undirected.all()
        if self.directed and undirected.any():
            count = len(undirected)
            twice = np.flatnonzero(undirected & (self.sources != self.targets))
            self.keep(np.concatenate([np.arange(count), twice]))
            self.sources[count:], self.targets[count:] = self.targets[twice], self.sources[twice]
            self.account.notes.append(f"Undirected links among directed ones go both ways: {len(twice):,}.")


def without_links(names: pa.Array, account: Account) -> Links:
    none = np.empty(0, np.int32)
    return Links(sources=none, targets=none, names=names, account=account)


def numbered(count: int, first: int = 1) -> pa.Array:
    check_limit(count, "nodes")
    return pc.cast(pa.array(np.arange(first, first + count)), TEXT)


def index_names(*columns: pa.Array) -> tuple[list[Indices], pa.Array]:
    """Each cell's position among the distinct names, and those names, in order of appearance."""
    encoded = pc.dictionary_encode(pa.concat_arrays(columns))
    codes, names = _merge_spellings(np.array(encoded.indices, np.int32), encoded.dictionary)
    check_limit(len(names), "nodes")
    return np.split(codes, np.cumsum([len(column) for column in columns])[:-1]), names


def index_ends(sources: pa.Array, targets: pa.Array, lone: pa.Array) -> tuple[Indices, Indices, pa.Array]:
    """Number an edge list's nodes: by value if all are plain integers, else as they first appear."""
    values = [_plain_integers(column) for column in (sources, targets, lone)]
    integers = [value for value in values if value is not None]
    if len(integers) == 3 and len(sources):
        return _index_integers(*integers)
    (first, second, rest), names = index_names(sources, targets, lone)
    order = pd.unique(np.concatenate([np.column_stack([first, second]).ravel(), rest]))
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    return position[first], position[second], names.take(order)


def _plain_integers(cells: pa.Array) -> Array | None:
    """The cells' values, if printing those gives the cells back: 7, but not 007 or +7."""
    if not len(cells):
        return np.empty(0, np.int64)
    if not pc.all(pc.ascii_is_decimal(cells.slice(0, 1000))).as_py():
        return None
    lengths = pc.binary_length(cells).to_numpy()
    if lengths.max() > 18 or not pc.all(pc.ascii_is_decimal(cells)).as_py():
        return None
    if (lengths[as_mask(pc.starts_with(cells, "0"))] > 1).any():
        return None
    return np.asarray(pc.cast(cells, pa.int64()))


def _index_integers(sources: Array, targets: Array, lone: Array) -> tuple[Indices, Indices, pa.Array]:
    largest = max(values.max(initial=0) for values in (sources, targets, lone))
    if largest > 8 * len(sources) + 1000:
        codes, ids = pd.factorize(np.concatenate([sources, targets, lone]), sort=True)
        first, second, _ = np.split(codes.astype(np.int32), [len(sources), 2 * len(sources)])
    else:
        # Ids this dense index a table directly, several times faster than hashing them.
        present = np.zeros(largest + 1, bool)
        present[sources] = present[targets] = present[lone] = True
        position = np.cumsum(present, dtype=np.int32) - 1
        first, second, ids = position[sources], position[targets], np.flatnonzero(present)
    check_limit(len(ids), "nodes")
    return first, second, pc.cast(pa.array(ids), TEXT)


def _merge_spellings(codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    """One node for é typed as one character or as two, and for 12 and 12.0 when all ids are whole."""
    if not pc.all(pc.string_is_ascii(names), min_count=0).as_py():
        keys = texts_in_nfc(names)
    elif matches(names.slice(0, 100), r"\d+(\.0)?").all() and matches(names, r"\d+(\.0)?").all():
        keys = pc.replace_substring(names, ".0", "")
    else:
        return codes, names
    merged = np.asarray(pc.dictionary_encode(keys).indices, np.int32)
    return merged[codes], names.take(np.unique(merged, return_index=True)[1])


def texts_in_nfc(names: pa.Array) -> pa.Array:
    return pa.array(names.to_pandas().str.normalize("NFC"), TEXT)


def two_modes(rows: pa.Array, columns: pa.Array, account: Account) -> tuple[pa.Array, dict[str, Array]]:
    """The names of both kinds of node, kept apart, and the attribute that tells them apart."""
    if pc.any(pc.is_in(rows, columns)).as_py():
        account.notes.append("Both modes use the same ids, so names start with 'row' or 'column'.")
        rows, columns = (
            pc.binary_join_element_wise(pa.scalar(prefix, TEXT), names, pa.scalar(" ", TEXT))
            for prefix, names in (("row", rows), ("column", columns))
        )
    mode = np.repeat(np.array(["row", "column"], object), [len(rows), len(columns)])
    return pa.concat_arrays([rows, columns]), {"mode": mode}
