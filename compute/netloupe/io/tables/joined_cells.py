"""Edge lists whose cells hold more than a name, as in 'Ann-Bob,3', '3 Ann,Bob' or 'from=Ann to=Bob'.

As they stand, their ends share no names. A way of splitting the cells is judged by whether they then do.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Mask
from netloupe.io import vocabulary
from netloupe.io.cells import as_mask, matches, texts
from netloupe.io.messages import Advice, Ambiguous, ReadingError, shown
from netloupe.io.options import ReadOptions
from netloupe.io.tables.ends import arrow_column, candidate_pairs, named_pair
from netloupe.io.tables.evidence import Evidence
from netloupe.io.tables.rows import HEAD_ROWS, Rows
from netloupe.io.tables.table import Table
from netloupe.io.values import counts_up

_TUPLE = r"""[(\[{]['"]?(?P<source>[^,]+?)['"]?, *['"]?(?P<target>[^,]+?)['"]?[)\]}]"""
_COUNTED = r"(?P<number>\d+) +(?P<source>.+)"
_BULLETED = rf"(?:\d+[.):]|{vocabulary.LINK_KEYWORD}) +(?P<source>.+)"
_WEIGHED = r"(?P<target>.+?)[ :=(\[]+{}(?P<number>-?[\d.]+)[)\]]?"
_KEY = r"(?P<key>\pL+) *[:=] *"
_JOINERS = r" (?:and|vs\.?|to) |[\W_]+"
# People's first and last names are joined by these too, and may well recur.
_INSIDE_NAMES = " ", "_", ".", ", "
# Marks that belong to a notation. Others, as in @Ann or Ann', may tell two kinds of node apart.
_NOTATION = r"[;:=()\[\]]|[-*•] "


@dataclass(frozen=True)
class _Split:
    """A pattern for one column's cells, whose groups are fields. `joiner` stands between two ends."""

    table: Table
    column: int
    pattern: str
    joiner: str | None = None

    @cached_property
    def fields(self) -> dict[str, pa.Array]:
        """Both ends, and what else the pattern finds. They are empty where it doesn't fit."""
        rows = self.table.rows
        found = pc.extract_regex(rows.column(self.column), f"^(?:{self.pattern})$")
        fields = dict(zip(("source", "target"), map(rows.column, _end_columns(self.table)), strict=True))
        fields.update(zip(found.type.names, found.flatten(), strict=True))
        return {name: pc.utf8_trim_whitespace(cells.fill_null("")) for name, cells in fields.items()}

    @cached_property
    def frames(self) -> list[tuple[str, str]]:
        return _frames(*(self.fields[end][:HEAD_ROWS].to_pylist() for end in ("source", "target")))

    @cached_property
    def ends(self) -> list[pa.Array]:
        return [
            pc.replace_substring_regex(
                self.fields[end], f"^{re.escape(before)}(.*){re.escape(after)}$", r"\1"
            )
            for end, (before, after) in zip(("source", "target"), self.frames, strict=True)
        ]

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(Rows.of_columns(self.ends, self.table.rows.lines), 2)


def split_joined_cells(table: Table, options: ReadOptions) -> bool:
    """Whether the table had such cells, in which case it is now a plain edge list."""
    asked = options.layout == "joined"
    chosen = options.layout or options.source_column or options.target_column
    if not asked and (chosen or named_pair(table)):
        return False
    split = next(filter(_makes_names_recur, _splits(table)), None)
    if split is None:
        if asked:
            raise ReadingError("No way of splitting the cells gives two ends that share their names.")
        return False
    row = shown(", ".join(table.head[0]))
    link = " to ".join(shown(end[0].as_py()) for end in split.ends)
    if not (asked or _is_certain(split)):
        raise Ambiguous(
            f"The ends of the links share no names, and would if a row such as {row} linked {link}.",
            "layout",
            {"joined": "the cells hold more than a name", "links": "each cell is one name"},
        )
    _refuse_unlike_cells(split)
    table.notes.append(f"Cells are split, since the ends then share their names: {row} links {link}.")
    _replace_columns(split)
    return True


def _end_columns(table: Table) -> tuple[int, int]:
    return 0, 2 if arrow_column(table) else 1


def _frames(sources: list[str], targets: list[str]) -> list[tuple[str, str]]:
    """For each end, the marks or the key before and after all its names, unless the other has the same."""
    ends = [list(filter(None, end)) for end in (sources, targets)]
    starts = [_shared_start(names) for names in ends]
    finishes = [_shared_start([name[::-1] for name in names]) for names in ends]
    befores = [_leading(r"\W*[^\W\d]+\d? *[:=]\W*", start) for start in starts]
    # Other keys, as in user:1 and item:1, tell two kinds of node apart.
    if not (vocabulary.named_ends(befores) == (0, 1) or vocabulary.paired_ends(befores)):
        befores = [_leading(r"\W*", start) for start in starts]
    afters = [_leading(r"\W*", finish)[::-1] for finish in finishes]
    before, after = (marks if marks[0] != marks[1] else ["", ""] for marks in (befores, afters))
    return list(zip(before, after, strict=True))


def _shared_start(names: list[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in alike)


def _leading(pattern: str, text: str) -> str:
    return found[0] if (found := re.match(pattern, text)) else ""


def _splits(table: Table) -> Iterator[_Split]:
    """Those that fit most of the first rows."""
    source, target = _end_columns(table)
    splits = []
    if table.width > 1:
        splits += [_Split(table, source, pattern) for pattern in (_COUNTED, _BULLETED)]
        splits += [_Split(table, target, _WEIGHED.format(key)) for key in ("", _KEY)]
        if any(map(any, _frames(table.sample(source), table.sample(target)))):
            splits.append(_Split(table, source, "(?P<source>.*)"))
    worded = [column for column in range(min(table.width, 8)) if not table.holds_numbers(column)]
    if len(worded) == 1 and (cells := table.sample(worded[0])):
        splits.append(_Split(table, worded[0], _TUPLE, ","))
        for joiner in sorted(dict.fromkeys(re.findall(_JOINERS, cells[0][:200])), key=len, reverse=True):
            pattern = f"(?P<source>.+?){re.escape(joiner)}(?P<target>.+)"
            splits.append(_Split(table, worded[0], pattern, joiner))
    for split in splits:
        if matches(texts(table.sample(split.column)), split.pattern).sum() > 0.8 * len(table.head):
            yield split


def _makes_names_recur(split: _Split) -> bool:
    if _is_fine_unsplit(split) or _unlike_cells(split).mean() > 0.5:
        return False
    evidence = split.evidence
    return evidence.nodes(0, 1) > 2 and evidence.containment(0, 1) > 0.3 and evidence.loops(0, 1) < 0.4


def _is_fine_unsplit(split: _Split) -> bool:
    table, evidence = split.table, split.table.evidence
    if split.joiner is None:
        return evidence.containment(*_end_columns(table)) > 0.05
    # Beside two columns of ids, 'part-of' is a kind of link, and '1-2' is its label.
    return table.width > 2 and (
        evidence.distinct(split.column) < 0.8 * evidence.count
        or split.column not in candidate_pairs(table)[0]
    )


def _is_certain(split: _Split) -> bool:
    """Small numbers recur by chance, as in dates and in codes such as 3-12."""
    table, marks = split.table, "".join(map("".join, split.frames))
    if marks and not re.search(_NOTATION, marks):
        return False
    if table.width == 1 or arrow_column(table) or split.pattern == _TUPLE:
        return True
    return split.evidence.in_words(0) and len(table.rows) >= 5 and split.joiner not in _INSIDE_NAMES


def _unlike_cells(split: _Split) -> Mask:
    """Those that don't fit the pattern, or could be split in two places."""
    unlike = ~matches(split.table.rows.column(split.column), split.pattern)
    return unlike | as_mask(pc.match_substring(split.ends[1], split.joiner)) if split.joiner else unlike


def _refuse_unlike_cells(split: _Split) -> None:
    rows, unlike = split.table.rows, _unlike_cells(split)
    if unlike.any():
        odd, usual = int(unlike.argmax()), int(unlike.argmin())
        cells = rows.column(split.column)
        raise ReadingError(
            f"Most cells hold two fields, as {shown(cells[usual].as_py())} does, but "
            f"{shown(cells[odd].as_py())} on line {rows.lines[odd]:,} can't be split in that way. "
            "Give each field a column of its own.",
            Advice("If each cell is one name", ("layout",), "links"),
        )


def _replace_columns(split: _Split) -> None:
    """The ends come first, with their arrow between them, and then the number and the other columns."""
    table, fields = split.table, split.fields
    columns = list(zip(("source", "target"), split.ends, strict=True))
    if arrow_column(table):
        columns.insert(1, ("arrow", table.rows.column(1)))
    if "number" in fields and not counts_up(fields["number"][:HEAD_ROWS].to_pylist()):
        columns.append((fields["key"][0].as_py() if "key" in fields else "weight", fields["number"]))
    used = {split.column} if split.joiner else set(range(_end_columns(table)[1] + 1))
    columns += [(table.names[at], table.rows.column(at)) for at in range(table.width) if at not in used]
    if table.header or "key" in fields:
        table.header = [name for name, _ in columns]
    table.replace_rows(Rows.of_columns([cells for _, cells in columns], table.rows.lines))
