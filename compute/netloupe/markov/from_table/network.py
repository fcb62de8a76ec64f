"""A table of entities and their properties as a similarity network."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from netloupe.core.arrays import Floats
from netloupe.core.checks import checked_count
from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result
from netloupe.markov.from_table.distances import all_pairs, nearest_pairs

ALL_PAIRS_LIMIT = 1_500
NEIGHBOURS = 20
LOG_SPAN = 1_000


@dataclass(frozen=True, kw_only=True)
class Column:
    """What became of one column. `role` is "name", "property" or the reason it was left out."""

    name: str
    role: str
    empty: int
    log: bool = False
    weight: float = 0.0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TableNetwork(Result):
    """The network of a table's rows, with every column as a node attribute, and a report on each column.

    `neighbours` is None when every pair of rows is linked.
    """

    network: Network
    columns: tuple[Column, ...]
    bandwidth: float
    neighbours: int | None
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(column) for column in self.columns]).rename(columns={"name": "column"})


def table_columns(
    table: pd.DataFrame,
    *,
    name: Hashable | None = None,
    properties: Sequence[Hashable] | None = None,
    logs: Collection[Hashable] | None = None,
    weights: Mapping[Any, float] | None = None,
) -> tuple[Column, ...]:
    """How `table_network` would use each column.

    Parameters
    ----------
    table, name, properties, logs, weights
        As in `table_network`.

    Returns
    -------
    tuple of Column
        Each one's role, number of empty cells, logarithm and weight.

    Examples
    --------
    >>> import pandas as pd, netloupe as nl
    >>> table = pd.DataFrame({"city": ["Oslo", "Cairo", "Lagos"], "warmth": [6.3, 22.1, 27.2]})
    >>> [column.role for column in nl.markov.table_columns(table)]
    ['name', 'property']
    """
    table = _tidy(table)
    scale = {str(column): weight for column, weight in (weights or {}).items()}
    chosen = None if properties is None else [str(column) for column in properties]
    logged = None if logs is None else [str(column) for column in logs]
    named = _name_column(table, chosen or ()) if name is None else str(name)
    for column in [*(chosen or ()), *(logged or ()), *scale, *([] if named is None else [named])]:
        if column not in table.columns:
            raise InputError(f"The table has no column {column!r}. It has: {', '.join(table.columns[:30])}.")
    for column, weight in scale.items():
        if not 0 <= weight < np.inf:
            raise InputError(f"The weight of {column!r} must be 0 or more, not {weight}.")
    columns = []
    for column, cells in table.items():
        weight = float(scale.get(column, 1))
        role = "name" if column == named else _role(cells, chosen, weight)
        used = role == "property"
        log = used and _takes_log(cells, logged)
        empty = int(cells.isna().sum())
        columns.append(Column(name=column, role=role, empty=empty, log=log, weight=weight * used))
    return tuple(columns)


@reporting
def table_network(
    table: pd.DataFrame,
    *,
    name: Hashable | None = None,
    properties: Sequence[Hashable] | None = None,
    logs: Collection[Hashable] | None = None,
    weights: Mapping[Any, float] | None = None,
    bandwidth: float | None = None,
    neighbours: int | None = None,
    progress: Progress | None = None,
) -> TableNetwork:
    """Link a table's rows by their similarity.

    Each property becomes a z-score, and rows x and y get a link of weight::

        exp(−Σ w (x − y)² / bandwidth)

    Where cells are empty, the sum over the properties that both rows have is scaled up to all of them.

    Parameters
    ----------
    table
        One row for each entity.
    name
        The column that names the rows. By default the first text column without repeats or gaps, else a
        column of identifiers, else the index.
    properties
        By default the other numeric columns.
    logs
        The properties to take logarithms of. By default the positive ones that span three powers of ten.
    weights
        w, by column; 1 by default.
    bandwidth
        By default Σ w, where the paper has 1.
    neighbours
        Link each row only to this many nearest. By default all up to 1,500 rows, and 20 beyond.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    TableNetwork
        The `network`, and what became of each column.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.4, which gives the weight in words, with a bandwidth of 1.

    Examples
    --------
    >>> import pandas as pd, netloupe as nl
    >>> table = pd.DataFrame({"city": ["Oslo", "Cairo", "Lagos"], "warmth": [6.3, 22.1, 27.2]})
    >>> nl.markov.table_network(table).network.link_count
    3
    """
    table = _tidy(table)
    columns = table_columns(table, name=name, properties=properties, logs=logs, weights=weights)
    used = [column for column in columns if column.role == "property"]
    if not used:
        reasons = "; ".join(f"{column.name!r}: {column.role}" for column in columns[:12])
        raise InputError(f"The table has no column of numbers that vary ({reasons}).")
    importance = np.array([column.weight for column in used])
    bandwidth = float(importance.sum()) if bandwidth is None else bandwidth
    if not 0 < bandwidth < np.inf:
        raise InputError(f"The bandwidth must be more than 0, not {bandwidth}.")
    if neighbours is not None:
        neighbours = checked_count(neighbours, "neighbours")
    if neighbours is None and len(table) > ALL_PAIRS_LIMIT:
        neighbours = NEIGHBOURS
    named = next((column.name for column in columns if column.role == "name"), None)
    names = _node_names(table, named)
    scores = np.column_stack([_z_scores(table[column.name], column.log) for column in used])
    if neighbours is None:
        sources, targets, squares = all_pairs(scores, importance)
    else:
        sources, targets, squares = nearest_pairs(scores, importance, neighbours)
    attributes = {column: cells.to_numpy() for column, cells in table.items() if column != named}
    network = Network.from_links(
        sources, targets, np.exp(-squares / bandwidth), names=names, attributes=attributes
    )
    notes = _notes(columns, network, neighbours)
    return TableNetwork(
        network=network, columns=columns, bandwidth=bandwidth, neighbours=neighbours, notes=notes
    )


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, not a {type(table).__name__}.")
    table = table.rename(columns=str).dropna(how="all").infer_objects()
    if not table.columns.is_unique:
        raise InputError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    if len(table) < 2:
        raise InputError(f"A table needs at least 2 rows to make a network, and this one has {len(table)}.")
    return table


def _is_numeric(cells: pd.Series) -> bool:
    return bool(cells.dtype.kind in "biuf")


def _numbers(cells: pd.Series) -> Floats:
    numbers: Floats = cells.to_numpy(np.float64, na_value=np.nan)
    return numbers


def _is_identifier(cells: pd.Series) -> bool:
    """Distinct numbers under a heading such as customer_id, or ones that just count the rows."""
    if not _is_numeric(cells) or cells.hasnans or not cells.is_unique:
        return False
    counting = len(cells) >= 5 and bool((np.diff(_numbers(cells)) == 1).all())
    return counting or re.search(r"(?i:(^|[\W_])id$)|[a-z]I[dD]$", cells.name) is not None


def _name_column(table: pd.DataFrame, properties: Collection[str]) -> str | None:
    if not pd.api.types.is_integer_dtype(table.index):
        return None
    distinct = [
        cells
        for column, cells in table.items()
        if column not in properties and not cells.hasnans and cells.is_unique
    ]
    texts = (cells.name for cells in distinct if not _is_numeric(cells) and _stray_text(cells) is None)
    identifiers = (cells.name for cells in distinct if _is_identifier(cells))
    return next(texts, next(identifiers, None))


def _stray_text(cells: pd.Series) -> str | None:
    """The first cell that is no number, in a column of text that is mostly numbers."""
    if cells.dtype.kind != "O":
        return None
    filled = cells.dropna().astype(str)
    stray = filled[~np.isfinite(pd.to_numeric(filled, errors="coerce"))]
    return str(stray.iloc[0]) if 0 < len(stray) < len(filled) / 2 else None


def _role(cells: pd.Series, chosen: Collection[str] | None, weight: float) -> str:
    if cells.isna().all():
        return "empty"
    if not _is_numeric(cells):
        stray = _stray_text(cells)
        if chosen is not None and cells.name in chosen:
            example = str(cells.dropna().iloc[0]) if stray is None else stray
            raise InputError(
                f"Column {cells.name!r} can't be a property: it holds text, such as {example!r}."
            )
        return "text" if stray is None else f"text among numbers, such as {stray!r}"
    if cells.nunique() == 1:
        return "constant"
    if weight == 0 or (chosen is not None and cells.name not in chosen):
        return "not chosen"
    if chosen is None and _is_identifier(cells):
        return "identifier"
    if np.isinf(_numbers(cells)).any():
        raise InputError(f"Column {cells.name!r} holds an infinite value.")
    return "property"


def _takes_log(cells: pd.Series, logged: Collection[str] | None) -> bool:
    numbers = _numbers(cells)
    least, most = np.nanmin(numbers), np.nanmax(numbers)
    if logged is None:
        return bool(least > 0 and most / LOG_SPAN >= least)
    if cells.name in logged and least <= 0:
        raise InputError(f"Column {cells.name!r} has no logarithm: it holds {least:g}.")
    return cells.name in logged


def _z_scores(cells: pd.Series, log: bool) -> Floats:
    values = np.log(_numbers(cells)) if log else _numbers(cells)
    values = values / np.nanmax(np.abs(values))
    scores: Floats = (values - np.nanmean(values)) / np.nanstd(values)
    return scores


def _node_names(table: pd.DataFrame, column: str | None) -> pd.Index:
    if column is None:
        return table.index.to_flat_index()
    names = pd.Index(table[column]).rename(None)
    if names.hasnans:
        raise InputError(f"The name column {column!r} is empty in data row {names.isna().argmax() + 1}.")
    if not names.is_unique:
        raise InputError(f"The name column {column!r} holds {names[names.duplicated()][0]!r} twice.")
    return names


def _notes(columns: Sequence[Column], network: Network, neighbours: int | None) -> tuple[str, ...]:
    notes = []
    if all(column.role != "name" for column in columns) and pd.api.types.is_integer_dtype(network.names):
        notes.append("No column names every row once, so rows are named by number.")
    unused = [
        f"{column.name} ({column.role})" for column in columns if not column.weight and column.role != "name"
    ]
    if unused:
        notes.append(f"Left out of the links: {', '.join(unused)}.")
    if logged := [column.name for column in columns if column.log]:
        notes.append(f"Taken as logarithms: {', '.join(logged)}.")
    if empty := sum(column.empty for column in columns if column.weight):
        notes.append(f"Empty cells: {empty:,}. Two rows are compared on the properties that both have.")
    if neighbours is not None:
        notes.append(f"Each row is linked to its {neighbours:,} nearest rows.")
    if alone := int((network.degree == 0).sum()):
        notes.append(f"Rows with no values, or too unlike any other to be linked: {alone:,}.")
    return tuple(notes)
