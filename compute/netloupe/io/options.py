"""The readings that a user can override."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from netloupe.core.errors import InputError
from netloupe.io.messages import Ambiguous, listed, shown
from netloupe.io.sources import Source

FORMATS = {
    "table": "delimited text",
    "excel": "workbook",
    "parquet": "Parquet",
    "feather": "Feather",
    "stata": "Stata",
    "graphml": "GraphML",
    "gexf": "GEXF",
    "xgmml": "XGMML",
    "gml": "GML",
    "dot": "Graphviz DOT",
    "pajek": "Pajek",
    "dl": "UCINET DL",
    "vna": "NetDraw VNA",
    "gdf": "GUESS GDF",
    "dimacs": "DIMACS",
    "metis": "METIS",
    "lgl": "LGL",
    "leda": "LEDA",
    "tgf": "Trivial Graph Format",
    "multiline": "multiline adjacency list",
    "graph6": "graph6",
    "mtx": "Matrix Market",
    "json": "JSON",
    "mat": "MATLAB",
    "npz": "NumPy",
}
LAYOUTS = {
    "links": "edge list",
    "transposed": "edge list with one link to a column",
    "matrix": "adjacency matrix",
    "square": "adjacency matrix with its columns in the rows' order",
    "triangle": "triangle of a matrix, without its diagonal",
    "two-mode": "two-mode matrix",
    "lists": "adjacency lists",
    "survey": "survey with several names to a row",
    "sif": "SIF",
    "keywords": "lines that start with a keyword",
    "joined": "edge list whose cells hold more than a name",
    "nodes": "node table",
}
SEPARATORS: Mapping[str, str] = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
LIST_MARKS = {
    "semicolon": ";",
    "comma": ",",
    "bar": "|",
    "line": "\n",
    "slash": "/",
    "and": " and ",
    "space": " ",
}
CHOICES: Mapping[str, tuple[str, ...]] = {
    "file_format": tuple(FORMATS),
    "layout": tuple(LAYOUTS),
    "decimal": ("point", "comma"),
    "split": ("none", *LIST_MARKS),
    "modes": ("one", "two"),
    "repeated": ("sum", "mean", "max", "first", "count"),
    "negative": ("drop", "absolute", "unweighted"),
    "missing": ("one", "drop"),
    "dates": ("day-first", "month-first"),
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each option left at None is worked out from the file. docs/formats.md gives the rules.

    A column is given by its name, in any letter case, or by its number, counted from 1.

    Examples
    --------
    >>> ReadOptions(separator="tab", weight="none").unweighted
    True
    """

    file_format: str | None = None
    part: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    comments: bool = True
    first_line: int | None = None
    header: bool | None = None
    layout: str | None = None
    source_column: str | int | None = None
    target_column: str | int | None = None
    split: str | None = None
    modes: str | None = None
    projection: str | None = None
    weight: str | int | None = None
    time: str | int | None = None
    dates: str | None = None
    directed: bool | None = None
    repeated: str = "sum"
    negative: str | None = None
    missing: str | None = None
    node_table: Source | Sequence[Source] | None = None
    node_encoding: str | None = None
    names: str | None = None

    def __post_init__(self) -> None:
        self._accept_answers()
        for option, choices in CHOICES.items():
            if getattr(self, option) not in (None, *choices):
                given = getattr(self, option)
                raise InputError(f"The option {option} must be {listed(choices, 'or')}, not {given!r}.")
        for option in ("comments", "header", "directed"):
            if getattr(self, option) not in (None, True, False):
                raise InputError(f"The option {option} must be True or False, not {getattr(self, option)!r}.")
        for option in ("part", "encoding", "separator", "projection", "node_encoding", "names"):
            if not isinstance(getattr(self, option), str | None):
                raise InputError(f"The option {option} must be text, not {getattr(self, option)!r}.")
        if self.first_line is not None and not (isinstance(self.first_line, int) and self.first_line >= 1):
            raise InputError(f"The option first_line counts lines from 1, and is {self.first_line!r}.")
        if self.separator is not None:
            separator = {**SEPARATORS, "\\t": "\t"}.get(self.separator, self.separator)
            if (len(separator) != 1 and separator != "::") or separator in '"\r\n':
                raise InputError(f"The separator must be one character, or {listed(SEPARATORS, 'or')}.")
            object.__setattr__(self, "separator", separator)

    def _accept_answers(self) -> None:
        """A question's choices are text, whatever the option's type."""
        if str(self.header) in ("yes", "no"):
            object.__setattr__(self, "header", str(self.header) == "yes")
        if str(self.first_line).isdecimal():
            object.__setattr__(self, "first_line", int(str(self.first_line)))
        if isinstance(self.part, int):
            object.__setattr__(self, "part", str(self.part))

    @property
    def unweighted(self) -> bool:
        return str(self.weight).lower() == "none" and self.weight is not None

    @property
    def node_tables(self) -> list[Source]:
        if isinstance(self.node_table, Sequence) and not isinstance(self.node_table, str):
            return list(self.node_table)
        return [] if self.node_table is None else [self.node_table]


def read_options(given: Mapping[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    for option in given.keys() - known:
        raise InputError(f"There is no reading option {option!r}. The options are {', '.join(known)}.")
    return ReadOptions(**{option: value for option, value in given.items() if value is not None})


def choose_part(parts: Mapping[str, str], wanted: str | None, kind: str, likely: Sequence[str] = ()) -> str:
    """The sheet, variable, relation or archived file to read: the one asked for, or the only likely one."""
    if wanted is not None:
        found = [name for name in parts if name == wanted] or [
            name
            for name in parts
            if wanted.casefold() in (name.casefold(), name.rpartition("/")[2].casefold())
        ]
        if not found:
            raise InputError(f"The file has no part named {shown(wanted)}. It has {listed(parts)}.")
        return found[0]
    candidates = list(likely or parts)
    if len(candidates) > 1:
        question = f"The file holds several {kind} that could be the one you want."
        raise Ambiguous(question, "part", {name: parts[name] for name in candidates})
    return candidates[0]


def choose_relations(names: Sequence[str], wanted: str | None) -> tuple[str, tuple[str, ...]]:
    """Which of a file's relations to read, or "all", and the choices that there were."""
    parts = {name: name for name in names} | {"all": "all relations, with their weights added"}
    return choose_part(parts, wanted, "relations"), tuple(parts)
