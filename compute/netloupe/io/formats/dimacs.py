"""DIMACS: 'p edge nodes links', then 'e u v' for an edge or 'a u v length' for an arc."""

import re

import numpy as np

from netloupe.core.errors import InputError
from netloupe.io.account import Account
from netloupe.io.cells import is_among, is_empty, matches, texts
from netloupe.io.links import Links, node_positions, numbered, set_weights
from netloupe.io.options import ReadOptions
from netloupe.io.tables.splitting import first_lines, split_text
from netloupe.io.values import parse_numbers

_COMMENT = r"c(?:[ \t][^\n]*)?"
_PROBLEM = r"p[ \t]+(?!\d)(?:(\w+)[ \t]+)?(\d{1,18})[ \t]+(\d{1,18})"
_STEINLIB = r"(?i)\s*(33D32945 STP|SECTION[ \t]+(Graph|Comments?)[ \t]*\n)"


def fits(text: str, suffix: str) -> bool:
    """By the problem line, or if that is missing, by a letter before every pair of numbers."""
    if re.match(_STEINLIB, text) or re.match(
        rf"(?:\s*+{_COMMENT}\n)*+\s*{_PROBLEM}[ \t\d]*\n\s*[aenvc\d]", text
    ):
        return True
    lines = [line for line in first_lines(text[:100_000]) if not re.fullmatch(_COMMENT, line)]
    return len(lines) > 2 and any(
        all(re.fullmatch(rf"{kind}( +\d+){{2,3}} *", line) for line in lines) for kind in "ea"
    )


def read_dimacs(text: str, options: ReadOptions) -> Links:
    """Also the PACE challenges' variant, which leaves the letter out, and SteinLib's."""
    if re.match(_STEINLIB, text):
        text = _from_steinlib(text)
    problem = re.search(rf"(?m)^\s*{_PROBLEM}", text)
    if problem and problem[1] == "cnf":
        raise InputError(
            "The file is a DIMACS formula (CNF). Write its clauses and variables as a CSV table."
        )
    rows = split_text(re.sub(rf"(?m)^(?:{_COMMENT}|p[ \t].*)$", "", text), " ").rows
    letters = rows.column(0)
    lettered = is_among(letters, texts(["e", "a"]))
    arcs = is_among(letters.filter(lettered), texts(["a"]))
    rows = rows[lettered].without_first_column() if lettered.any() else rows[matches(letters, r"\d+")]
    ids = np.nan_to_num([parse_numbers(rows.column(end), "point") for end in (0, 1)], nan=1, posinf=1)
    first = int(not (ids == 0).any())
    count = int(problem[2]) if problem else int(ids.max(initial=0)) + 1 - first
    if problem and 2 * len(rows) < int(problem[3]):
        raise InputError(
            f"The file is cut short: it declares {int(problem[3]):,} links, and has {len(rows):,}."
        )
    names = numbered(count, 2 * len(rows), first)
    sources, targets = (node_positions(rows.column(end), rows.lines, count, first) for end in (0, 1))
    account = Account(rows=len(rows), weight="the links' values")
    if problem and int(problem[3]) not in (len(rows), len(rows) / 2, len(rows) * 2):
        account.notes.append(f"The file declares {int(problem[3]):,} links, and lists {len(rows):,}.")
    # Edges, too, are often listed both ways, and then their weights must not be added.
    directed = True if arcs.any() else None if (rows.widths > 2).any() else False
    links = Links(
        sources=sources, targets=targets, names=names, directed=directed, lines=rows.lines, account=account
    )
    # A minimum-cost flow has a lower bound before the capacity.
    cells = rows.column(3 if problem and problem[1] == "min" else 2)
    set_weights(links, np.where(is_empty(cells), 1, parse_numbers(cells, "point")), cells, options)
    return links


def _from_steinlib(text: str) -> str:
    """The same lines, with the counts as a problem line, and nothing else but the links."""
    counts = r"(?m)^[ \t]*nodes[ \t]+(\d+)(\s+)(?:edges|arcs)[ \t]+(\d+)"
    text = re.sub(counts, r"p stp \1 \3\2", text.lower(), count=1)
    return re.sub(r"(?m)^(?![ \t]*(?:[ea][ \t]+\d|p stp)).+", "", text)
