"""Nodes and links with named fields, as GraphML, GEXF, GML and JSON list them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.arrays import Array
from netloupe.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.account import PREVIEW_COLUMNS, PREVIEW_ROWS, Account
from netloupe.io.limits import check_limit
from netloupe.io.links import Links, set_weights
from netloupe.io.messages import shown
from netloupe.io.numbering import index_names
from netloupe.io.options import ReadOptions
from netloupe.io.rows import is_empty, texts
from netloupe.io.tables import column_position
from netloupe.io.values import as_text, parse_numbers, typed


@dataclass
class Fields:
    """Columns that most records may lack, as text."""

    columns: dict[str, tuple[list[int], list[str]]] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)

    def set(self, record: int, name: str, value: str) -> None:
        if name not in self.columns:
            self.columns[name] = ([], [])
        records, values = self.columns[name]
        records.append(record)
        values.append(value)

    def update(self, record: int, values: Mapping[str, object]) -> None:
        """Take the plain values; lists and nested objects describe drawings, not the network."""
        for name, value in values.items():
            if isinstance(value, str | int | float):
                self.set(record, str(name), str(value))

    def names(self) -> list[str]:
        return list({**self.columns, **self.defaults})

    def column(self, name: str, count: int) -> pa.Array:
        records, values = self.columns.get(name, ([], []))
        position = np.full(count, len(values))
        position[records] = np.arange(len(values))
        return pc.utf8_trim_whitespace(texts([*values, self.defaults.get(name, "")])).take(position)


@dataclass
class Records:
    """`undirected` has an entry per link: True, False, or None where the link leaves it to `directed`."""

    ids: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    undirected: list[bool | None] = field(default_factory=list)
    node_fields: Fields = field(default_factory=Fields)
    link_fields: Fields = field(default_factory=Fields)
    text_fields: set[str] = field(default_factory=set)
    directed: bool | None = None
    labelled: bool | None = None

    def add_node(self, name: object) -> int:
        if name is None:
            raise InputError(f"Node {len(self.ids) + 1:,} has no id.")
        self.ids.append(str(name))
        return len(self.ids) - 1

    def add_link(self, source: object, target: object, undirected: bool | None = None) -> int:
        if source is None or target is None:
            raise InputError(f"Link {len(self.sources) + 1:,} has no source or no target.")
        self.sources.append(str(source))
        self.targets.append(str(target))
        self.undirected.append(undirected)
        return len(self.sources) - 1

    def check_limits(self) -> None:
        check_limit(len(self.ids), "nodes")
        check_limit(len(self.sources), "links")

    def links(self, options: ReadOptions) -> Links:
        self.check_limits()
        columns = [pc.utf8_trim_whitespace(texts(ids)) for ids in (self.ids, self.sources, self.targets)]
        (declared, sources, targets), names = index_names(*columns, exact=True)
        if len(names) > len(self.ids):
            (declared, sources, targets), names = index_names(*columns)
        account = Account(rows=len(sources))
        links = Links(
            sources=sources,
            targets=targets,
            names=names,
            directed=self.directed,
            labelled=self.labelled,
            account=account,
        )
        known = int(declared.max(initial=-1)) + 1
        if self.ids and len(names) > known:
            account.notes.append(
                f"Nodes that links mention but the file doesn't declare, such as "
                f"{shown(names[known].as_py())}, are added: {len(names) - known:,}."
            )
        links.attributes = self._attributes(declared, len(names))
        self._describe(account, self._weight_field(options))
        undirected = np.array([not self.directed if each is None else each for each in self.undirected], bool)
        if account.weight is not None:
            cells = self.link_fields.column(account.weight, len(sources))
            given = self.link_fields.columns.get(account.weight, ([], []))[0]
            if len(set(given)) < len(given):
                account.notes.append("Where a link has several weights, as over time, the last is used.")
            # These formats leave out a weight of 1.
            weights = np.where(is_empty(cells), 1, parse_numbers(cells, options.decimal or "point"))
            set_weights(links, weights, cells, options)
            undirected = undirected[np.isfinite(weights)] if options.missing == "drop" else undirected
        if options.directed is None and any(each is not None for each in self.undirected):
            links.mirror(undirected)
        return links

    def _attributes(self, declared: Array, count: int) -> dict[str, Array]:
        names = self.node_fields.names()
        check_limit(len(names) * count, "cells")
        record = np.full(count, len(declared))
        record[declared] = np.arange(len(declared))
        as_typed = self.text_fields | set(vocabulary.label_columns(names))
        attributes = {}
        for name in names:
            cells = self.node_fields.column(name, len(declared) + 1).take(record)
            if not is_empty(cells).all():
                attributes[name] = as_text(cells) if name in as_typed else typed(cells, "point")
        return attributes

    def _weight_field(self, options: ReadOptions) -> str | None:
        names = self.link_fields.names()
        if options.unweighted:
            return None
        if options.weight is not None:
            return names[column_position(names, options.weight, "weight")]
        numeric = [
            name
            for name, (_, values) in self.link_fields.columns.items()
            if vocabulary.plain(name) == "weight"
            or np.isfinite(parse_numbers(texts(values[:50]), "point")).any()
        ] + [name for name in self.link_fields.defaults if vocabulary.plain(name) == "weight"]
        position = vocabulary.weight_column(numeric)
        return None if position is None else numeric[position]

    def _describe(self, account: Account, weight: str | None) -> None:
        names = self.link_fields.names()[:50]
        account.weight = weight
        account.columns = ("source", "target", *names)
        account.roles = ("source", "target", *("weight" if name == weight else "ignored" for name in names))
        fields = [self.link_fields.column(name, len(self.sources)) for name in names[: PREVIEW_COLUMNS - 2]]
        columns = [texts(self.sources[:PREVIEW_ROWS]), texts(self.targets[:PREVIEW_ROWS]), *fields]
        account.preview = tuple(zip(*(column[:PREVIEW_ROWS].to_pylist() for column in columns), strict=True))
