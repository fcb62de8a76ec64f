"""What the columns of an edge list mean, and its links."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.arrays import Array, Mask
from netloupe.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.links import Account, Links, index_ends, two_modes
from netloupe.io.options import Ambiguous, ReadOptions, listed, option_name, shown
from netloupe.io.rows import as_mask, is_empty, is_number, matches, texts
from netloupe.io.tables import Table
from netloupe.io.values import parse_numbers, parse_times, unescaped

ISOLATED = "# Isolated node: "
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*"


@dataclass
class Roles:
    """Column positions. `direction` is Gephi's Type column."""

    source: int
    target: int
    weight: int | None = None
    time: int | None = None
    direction: int | None = None


@dataclass(frozen=True)
class Declarations:
    """What SNAP's and KONECT's opening comments say."""

    directed: bool | None
    two_mode: bool
    unweighted: bool


def declarations(table: Table) -> Declarations:
    first = table.rows.lines[0]
    opening = "\n".join(text for line, text in table.sheet.comments.items() if line < first).lower()
    if konect := re.search(r"^\s*% *(sym|asym|bip)\b[ \t]*(\w*)", opening, re.MULTILINE):
        return Declarations(konect[1] == "asym", konect[1] == "bip", konect[2] == "unweighted")
    snap = re.search(r"^\s*[#%]+ *(un)?directed\b", opening, re.MULTILINE)
    return Declarations(not snap[1] if snap else None, False, False)


def read_edge_list(table: Table, options: ReadOptions, account: Account, *, timed: bool = False) -> Links:
    declared = declarations(table)
    _skip_size_line(table)
    if not len(table.rows):
        raise InputError("The file has no links.")
    roles = _roles(table, options, declared)
    _check_widths(table, options)
    account.columns = tuple(table.names())
    role_of = {column: role for role, column in vars(roles).items()}
    account.roles = tuple(role_of.get(column, "ignored") for column in range(table.width))
    sources, targets, lone = _ends(table, roles)
    first, second, names = index_ends(sources, targets, lone)
    links = Links(
        sources=first,
        targets=second,
        names=unescaped(names),
        directed=declared.directed,
        lines=table.rows.lines,
        account=account,
    )
    if declared.two_mode:
        _separate_modes(links)
    if timed:
        links.times = _times(table, roles, options)
    if roles.weight is not None:
        account.weight = account.columns[roles.weight]
        cells = table.rows.column(roles.weight)
        decimal = options.decimal
        set_weights(links, parse_numbers(cells, decimal, table.sheet.separator), cells, options)
    if roles.direction is not None and options.directed is None:
        kinds = pc.utf8_lower(table.rows.column(roles.direction))
        undirected = as_mask(pc.is_in(kinds, texts(["undirected", "mutual", "false"])))
        links.mirror(undirected[np.isin(table.rows.lines, np.asarray(links.lines))])
    return links


def set_weights(links: Links, weights: Array, cells: pa.Array, options: ReadOptions) -> None:
    """Give the links their weights; one that is no number needs the user's word."""
    unknown = ~np.isfinite(weights)
    links.weights = np.where(unknown, 1.0, weights)
    if not unknown.any():
        return
    row = int(unknown.argmax())
    if options.missing is None:
        where = f"on line {links.lines[row]:,}" if links.lines is not None else f"of link {row + 1:,}"
        value = f"{shown(cells[row].as_py())}, not a finite number" if cells[row].as_py() else "empty"
        question = (
            f"The weight {where} is {value} ({unknown.sum():,} of {len(unknown):,} weights are unusable)."
        )
        raise Ambiguous(question, "missing", {"one": "give them weight 1", "drop": "leave those links out"})
    if options.missing == "drop":
        links.keep(~unknown)
    fate = "are left out" if options.missing == "drop" else "weigh 1"
    links.account.notes.append(f"Links without a usable weight {fate}: {unknown.sum():,}.")


def _skip_size_line(table: Table) -> None:
    """Drop an opening 'nodes links' or 'rows columns links' line that counts the rest correctly."""
    first, count = table.head[0], len(table.rows) - 1
    if table.header or count < 5 or len(first) > 3 or not all(cell.isdecimal() for cell in first):
        return
    ids = [int(cell) for row in table.head[1:] for cell in row[:2] if cell.isdecimal()]
    counts_rest = first[-1] == str(count) and ids and max(ids) <= max(map(int, first[:-1]), default=0)
    if counts_rest and (len(first) != table.width or (len(first) == 3 and first[0] == first[1])):
        table.skip([0], "counts of nodes and links")


def _roles(table: Table, options: ReadOptions, declared: Declarations) -> Roles:
    if table.width < 2:
        raise InputError(
            "The file is not a network: its rows have one field, and a link needs a source and a target. "
            f"If an unusual character separates them, give it with {option_name('separator')}."
        )
    roles = Roles(*_end_columns(table, options))
    others = [column for column in range(table.width) if column not in (roles.source, roles.target)]
    if options.time is not None:
        roles.time = table.position(options.time, "time")
    elif table.header:
        roles.time = _among(others, vocabulary.time_column([table.names()[column] for column in others]))
    if roles.time is None:
        named = table.header is not None
        roles.time = next((column for column in others if _holds_times(table, column, named)), None)
    if options.weight is not None and not options.unweighted:
        roles.weight = table.position(options.weight, "weight")
        if roles.weight not in others:
            raise InputError("The weight can't be in the same column as the source or the target.")
        roles.time = None if roles.time == roles.weight else roles.time
    elif not options.unweighted and not declared.unweighted:
        roles.weight = _weight_column(table, [column for column in others if column != roles.time])
    roles.direction = next((column for column in others if _states_direction(table, column)), None)
    return roles


def _among(columns: list[int], position: int | None) -> int | None:
    return None if position is None else columns[position]


def _cells(table: Table, column: int) -> list[str]:
    return [row[column] for row in table.head if column < len(row) and row[column]]


def _end_columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    header = table.header or []
    found = vocabulary.named_ends(header) or vocabulary.paired_ends(header)
    source, target = (
        None if wanted is None else table.position(wanted, option)
        for option, wanted in (
            ("source_column", options.source_column),
            ("target_column", options.target_column),
        )
    )
    if source is not None and source == target:
        raise InputError("The source and the target can't be in the same column.")
    guessed = source is None and target is None
    if found is None:
        likely = [column for column in range(table.width) if not _cannot_be_end(table, column)]
        found = (likely[0], likely[1]) if len(likely) > 1 else (0, 1)
        if guessed and options.layout is None:
            _check_guessed_ends(table, *found)
    if source is None:
        source = found[0] if found[0] != target else found[1]
    if target is None:
        target = found[1] if found[1] != source else found[0]
    return source, target


def _cannot_be_end(table: Table, column: int) -> bool:
    """Row numbers, times and weights may come before the two columns of nodes."""
    if table.width == 2:
        return False
    if not table.header:
        return column == 0 and _holds_times(table, 0, named=True) and not _holds_times(table, 1, named=True)
    name = table.header[column] if column < len(table.header) else ""
    serial = vocabulary.plain(name) in ("", "id", "edgeid", "linkid", "edge", "index", "key", "no")
    serial = serial and len(set(_cells(table, column))) == len(table.head)
    return serial or vocabulary.time_column([name]) == 0 or vocabulary.weight_column([name]) == 0


def _check_guessed_ends(table: Table, source: int, target: int) -> None:
    """Nothing named these columns as nodes, so refuse tables that are plainly something else."""
    names = table.names()
    for column in (source, target):
        cells = _cells(table, column)
        fractions = [cell for cell in cells if re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell)]
        named_as_value = vocabulary.weight_column([names[column]]) == 0 and table.holds_numbers(column)
        if named_as_value or (table.holds_numbers(column) and 2 * len(fractions) > len(cells)):
            raise InputError(
                f"The file is not a list of links: {shown(names[column])} holds measurements such as "
                f"{(fractions or cells)[0]}, not nodes. If the nodes are in other columns, or are named so, "
                f"set {option_name('source_column')} and {option_name('target_column')}."
            )
    if table.header and len({"source", "target"} & set(map(vocabulary.plain, table.header))) == 1:
        if not all(vocabulary.names_kind_of_node(names[column]) for column in (source, target)):
            raise InputError(
                f"The columns are {listed(names)}: a source or a target column is missing. If it has another "
                f"name, set {option_name('source_column')} and {option_name('target_column')}."
            )
    if table.sheet.separator == " " and not table.header and table.width > 2 and source == 0:
        third = set(_cells(table, 2))
        in_words = not table.holds_numbers(2) and not _holds_times(table, 2, named=True)
        if in_words and len(third) > 2 and 2 * len(third) > len(set(_cells(table, 1))):
            raise Ambiguous(
                f"Line {table.rows.lines[0]}, {shown(' '.join(table.head[0]))}, has more words than a link has "
                "ends, so this may be no network. Names with spaces need quotes, or tabs between them.",
                "layout",
                {"links": "the first two words are the link", "lists": "a node, then its neighbours"},
            )


def _holds_times(table: Table, column: int, named: bool) -> bool:
    """Dates; or, without a name to go by, years or Unix times in seconds or milliseconds."""
    cells = _cells(table, column)
    unix = r"[6-9]\d{8}(\.\d+)?|1\d{9}(\d{3}|\.\d+)?"
    pattern = _DATE if named and table.header else f"{_DATE}|{unix}" + ("" if named else r"|(19|20)\d\d")
    return bool(cells) and all(re.fullmatch(pattern, cell) for cell in cells)


def _weight_column(table: Table, others: list[int]) -> int | None:
    names = table.names()
    numeric = [column for column in others if table.holds_numbers(column)]
    if not table.header:
        return numeric[0] if numeric and (numeric[0] == 2 or len(numeric) == 1) else None
    filled = [column for column in others if vocabulary.plain(names[column]) == "weight"]
    filled = [column for column in filled if not is_empty(table.rows.column(column)).all()]
    named = _among(numeric, vocabulary.weight_column([names[column] for column in numeric]))
    if filled or named is not None:
        return filled[0] if filled else named
    header = [*table.header, *[""] * table.width]
    possible = [column for column in numeric if vocabulary.could_be_weight(header[column])]
    if len(possible) > 1:
        choices = listed([names[column] for column in possible], "or")
        table.notes.append(f"No column is named as the weight. The weight option can choose {choices}.")
    return possible[0] if len(possible) == 1 else None


def _states_direction(table: Table, column: int) -> bool:
    words = {cell.lower() for cell in _cells(table, column)}
    if vocabulary.plain(table.names()[column]) == "directed" and words <= {"true", "false"}:
        return bool(words)
    return bool(words) and words <= {"directed", "undirected", "mutual"}


def _check_widths(table: Table, options: ReadOptions) -> None:
    rows = table.rows
    if table.header is None and rows.widths.max() > table.width:
        # KONECT and networkx leave out trailing numbers that a link doesn't have.
        longer = rows[np.flatnonzero(rows.widths > table.width)]
        extra = longer.filled(table.width)[2]
        if len(extra) and longer.widths.max() <= 4 and options.layout == "links":
            return
    table.refuse_long_rows(table.width)


def _ends(table: Table, roles: Roles) -> tuple[pa.Array, pa.Array, pa.Array]:
    """Sources and targets of the rows that are links, and the nodes declared without one."""
    sources, targets = table.rows.column(roles.source), table.rows.column(roles.target)
    no_source, no_target = is_empty(sources), is_empty(targets)
    repeated_header = np.zeros(len(sources), bool)
    if table.header and max(roles.source, roles.target) < len(table.header):
        repeated_header = as_mask(pc.equal(sources, table.header[roles.source]))
        repeated_header &= as_mask(pc.equal(targets, table.header[roles.target]))
    lone = [
        text[len(ISOLATED) :].strip() for text in table.sheet.comments.values() if text.startswith(ISOLATED)
    ]
    dropped = no_source | no_target | repeated_header
    if not dropped.any():
        return sources, targets, texts(lone)
    if no_source.all() or (no_target.all() and roles.direction is None):
        column = table.names()[roles.source if no_source.all() else roles.target]
        raise InputError(f"The file has no links: the column {shown(column)} is empty.")
    alone = no_target & ~no_source & _is_bare_name(table, sources, roles)
    lone += sources.filter(alone).to_pylist()
    lines = table.rows.lines
    table.skipped["repeated header"] = lines[repeated_header]
    table.skipped["no source or no target"] = lines[(no_source | no_target) & ~alone]
    if alone.any():
        table.notes.append(f"Rows that name a node without a link: {alone.sum():,}.")
    table.keep(~dropped)
    return sources.filter(~dropped), targets.filter(~dropped), texts(lone)


def _is_bare_name(table: Table, sources: pa.Array, roles: Roles) -> Mask:
    """A row without a weight that has the table's separators, or is a single word."""
    regular = (table.rows.widths > 1) | matches(sources, r"[^\s,;|]+")
    return regular if roles.weight is None else regular & is_empty(table.rows.column(roles.weight))


def _separate_modes(links: Links) -> None:
    """KONECT numbers the two sides of a two-mode network separately."""
    rows, sources = np.unique(links.sources, return_inverse=True)
    columns, targets = np.unique(links.targets, return_inverse=True)
    links.names, links.attributes = two_modes(
        links.names.take(rows), links.names.take(columns), links.account
    )
    links.sources, links.targets = sources.astype(np.int32), (targets + len(rows)).astype(np.int32)


def _times(table: Table, roles: Roles, options: ReadOptions) -> Array:
    if roles.time is None:
        names = table.names()
        others = [name for column, name in enumerate(names) if column not in (roles.source, roles.target)]
        if not others:
            raise InputError("The file has no time column: it has only a source and a target.")
        raise Ambiguous("Which column holds the time of each link?", "time", {name: name for name in others})
    return parse_times(table.rows.column(roles.time), table.rows.lines, options.dates, options.decimal)


def read_lists(table: Table, account: Account, *, first_target: int) -> Links:
    """Rows of a node and then its neighbours. SIF has the kind of interaction in between."""
    rows = table.rows
    row, _, targets = rows.filled(first_target)
    heads = rows.column(0)
    table.skipped["no source or no target"] = rows.lines[is_empty(heads)]
    named = ~is_empty(heads)[row]
    row, targets = row[named], targets.filter(named)
    sources, ends, names = index_ends(heads.take(row), targets, heads.filter(~is_empty(heads)))
    account.columns = tuple(table.names())
    roles = ("source", "ignored")[:first_target] + ("target",) * table.width
    account.roles = roles[: table.width]
    return Links(sources=sources, targets=ends, names=names, lines=rows.lines[row], account=account)


def looks_like_sif(table: Table) -> bool:
    """Three columns of words, with a few kinds of interaction in the middle one."""
    if table.header or table.width != 3 or any(map(is_number, _cells(table, 2)[:5])):
        return False
    sources, kinds, targets = (set(_cells(table, column)) for column in range(3))
    return 2 * len(kinds) <= len(targets) and kinds.isdisjoint(sources) and not sources.isdisjoint(targets)
