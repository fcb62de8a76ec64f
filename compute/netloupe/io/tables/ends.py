"""Which two columns of an edge list hold the ends of its links.

The columns that the header names, or else the first two that could be nodes, are set against every other
pair, by the network that each would give.
"""

import re
from itertools import combinations, pairwise

from netloupe.core.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.messages import Advice, Ambiguous, ReadingError, listed, shown
from netloupe.io.options import ReadOptions
from netloupe.io.tables.table import Table
from netloupe.io.values import ARROW, DATE, DATE_IN_DIGITS, UNIX_TIME, counts_up, is_fraction

Pair = tuple[int, int]

_OPTIONS = "source_column", "target_column"
_HANDFUL = 12
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# Also 2024-01, 2019/20, Q1 2024, 12 Jan 2024, Jan-24, 9:30 and Monday.
_MOMENT = re.compile(
    rf"(?i){DATE}|{DATE_IN_DIGITS}|{UNIX_TIME}|(\d\d?[ -])?{_MONTH}[ -]\d\d|\d\d?(:\d\d)+ ?([ap]m)?|"
    rf"(({_MONTH}|q?\d\d?)[ ,./-]+){{0,2}}(1[5-9]|20)\d\d([ /-]\w\d?)?|(mon|tue|wed|thu|fri|sat|sun)(\w*day)?"
)


def find_ends(table: Table, options: ReadOptions) -> Pair:
    given = [
        None if getattr(options, option) is None else table.position(getattr(options, option), option)
        for option in _OPTIONS
    ]
    source, target = given
    if source is not None and target is not None:
        if source == target:
            raise InputError("The source and the target can't be in the same column.")
        return source, target
    named = named_pair(table)
    pairs = [*_rivals_of_named(table, named), named] if named else candidate_pairs(table)
    if fitting := [pair for pair in pairs if source in (None, pair[0]) and target in (None, pair[1])]:
        if len(fitting) > 1:
            raise _question(table, fitting, named)
        surely_links = options.layout is not None or (table.opens_with_direction and not table.header)
        if not (named or surely_links or given != [None, None]):
            _refuse_implausible(table, *fitting[0])
        return fitting[0]
    first, second = named or pairs[0]
    if source is not None:
        return source, second if second != source else first
    return first if first != target else second, target or 0


def named_pair(table: Table) -> Pair | None:
    header = table.header or []
    return vocabulary.named_ends(header) or vocabulary.paired_ends(header)


def _rivals_of_named(table: Table, named: Pair) -> list[Pair]:
    """'From' and 'to' may bound a period, and 'source' may say where a row was found."""
    evidence = table.evidence
    if table.width < 3 or max(named) not in evidence.columns:
        return []
    others = [column for column in evidence.columns[:_HANDFUL] if _may_replace(table, column, named)]
    pairs = list(combinations(others, 2))
    telling = [pair for pair in pairs if _names_recur(table, pair) or _named_as_nodes(table, pair)]
    # Ids may look like years or Unix times, but seldom rise from one end to the other as well.
    in_numbers = all(map(table.holds_numbers, named))
    bounds = vocabulary.plain(table.names[named[1]]) in ("to", "end")
    is_range = in_numbers and bounds and evidence.never_falls(*named)
    if others and (is_range or not in_numbers) and all(_holds_moments(table, end) for end in named):
        if not pairs and others[0] < min(named):
            period = listed(shown(table.names[end]) for end in named)
            raise ReadingError(
                f"{period} hold times, and only {shown(table.names[others[0]])} could hold nodes.",
                Advice("To read it as links anyway", _OPTIONS),
            )
        return (telling or pairs)[:3]
    # Two columns of names before a range need nothing else to be said for them.
    if is_range and (0, 1) in pairs and (0, 1) not in telling and all(map(evidence.in_words, (0, 1))):
        telling.append((0, 1))
    rivals = [pair for pair in telling if _outdoes(table, pair, named)] or _with_one_end(table, others, named)
    return [pair for pair in rivals if not _describes_ends(table, pair, named)][:3]


def _outdoes(table: Table, pair: Pair, named: Pair) -> bool:
    """Whether the named ends look like something that is said about the links of this pair."""
    evidence, leads = table.evidence, pair[1] < min(named)
    apart = evidence.containment(*named) <= 0.05
    if leads and all(map(table.holds_numbers, named)):
        return apart or evidence.never_falls(*named) or _names_recur(table, pair)
    poorer = all(
        evidence.distinct(end) < evidence.distinct(column) for end, column in zip(named, pair, strict=True)
    )
    return apart and poorer and (leads or _names_recur(table, pair))


def _with_one_end(table: Table, others: list[int], named: Pair) -> list[Pair]:
    """Where the ends share no names, another column may stand in for one of them."""
    evidence, names, (source, target) = table.evidence, table.names, named
    word = vocabulary.plain(names[source])
    others = [
        each
        for each in others
        if evidence.in_words(each)
        or _is_node_name(names[each])
        or vocabulary.plain(names[each]).endswith("id")
    ]
    if word not in ("source", "from") or not others or evidence.containment(*named) > 0.05:
        return []
    poor, rich = sorted(named, key=evidence.distinct)
    rivals = []
    for column in others:
        richer = evidence.distinct(column) > evidence.distinct(poor)
        # A handful of sources may be hubs, so it takes more to suspect that they are databases.
        few = (
            word == "source"
            and richer
            and evidence.distinct(source) <= min(_HANDFUL, evidence.distinct(target))
        )
        recur = _names_recur(table, (column, target)) and not evidence.is_unique(target)
        if column < target < source or (few and (recur or vocabulary.has_targets(names[column]))):
            rivals.append((column, target))
        elif richer and min(named) < column < max(named):
            rivals.append((min(column, rich), max(column, rich)))
    return rivals


def _may_replace(table: Table, column: int, named: Pair) -> bool:
    """Unless it is named as describing the link, or one of its ends as source_type is."""
    evidence, name = table.evidence, vocabulary.plain(table.names[column])
    if any(name.startswith(vocabulary.plain(table.names[end])) for end in named):
        return False
    if _cannot_be_end(table, column) or vocabulary.names_category(name) or name == "label":
        return False
    return (evidence.in_words(column) or evidence.in_whole_numbers(column)) and not _holds_moments(
        table, column
    )


def _describes_ends(table: Table, pair: Pair, named: Pair) -> bool:
    """Whether a column follows from an end whose nodes recur, as a name or a country does from an id."""
    evidence = table.evidence
    recurring = [end for end in named if evidence.distinct(end) < 0.8 * evidence.count]
    return any(evidence.fixes(end, column) for end in recurring for column in pair if column not in named)


def _is_node_name(name: str) -> bool:
    return vocabulary.names_kind_of_node(name) or vocabulary.names_nominee(name) or len(name) == 1


def _named_as_nodes(table: Table, pair: Pair) -> bool:
    names = [table.names[column] for column in pair]
    return bool(vocabulary.named_ends(names) or vocabulary.paired_ends(names)) or all(
        map(_is_node_name, names)
    )


def _names_recur(table: Table, pair: Pair) -> bool:
    evidence = table.evidence
    return (
        all(map(evidence.in_words, pair))
        and evidence.containment(*pair) > 0.3
        and evidence.loops(*pair) < 0.4
    )


def _holds_moments(table: Table, column: int) -> bool:
    """A period that has not ended may have a word, such as 'present', or nothing."""
    values = table.evidence.values[column]
    strange = sum(not _MOMENT.fullmatch(value[:40]) for value in values)
    return strange <= min(2, len(values) // 2)


def candidate_pairs(table: Table) -> list[Pair]:
    """The pairs that fit about equally well, the likeliest first."""
    likely = [column for column in range(min(table.width, 8)) if not _cannot_be_end(table, column)]
    default = next(pairwise(likely), (0, 1))
    if table.width == 2 or arrow_column(table) or (table.opens_with_direction and not table.header):
        return [default]
    evidence = table.evidence
    # Between spaces, further words may be parts of names.
    if (
        table.sheet.separator == " "
        and not table.header
        and sum(map(evidence.in_words, evidence.columns)) > 3
    ):
        return [default]
    rivals = [pair for pair in combinations(evidence.columns[:_HANDFUL], 2) if pair != default]
    in_words = _rivals_in_words(table, default, rivals)
    if in_words and all(
        evidence.overlap(*pair) > 0.3 and evidence.nodes(*pair) > min(map(evidence.distinct, default))
        for pair in in_words
    ):
        return in_words
    in_numbers = [pair for pair in rivals if _is_numeric_rival(table, default, pair)]
    if len(in_numbers) == 1 and any(vocabulary.names_category(table.names[end]) for end in default):
        return in_numbers
    return [*(in_words or in_numbers or _two_mode_rivals(table, default)), default]


def _rivals_in_words(table: Table, default: Pair, rivals: list[Pair]) -> list[Pair]:
    """Pairs whose names recur from one column to the other, where the default's don't."""
    evidence = table.evidence
    words = set(filter(evidence.in_words, evidence.columns[:_HANDFUL]))
    rivals = [pair for pair in rivals if set(pair) <= words]
    if not rivals or (evidence.containment(*default) > 0.05 and not evidence.are_aliases(*default)):
        return []
    enough = max(4, min(map(evidence.distinct, default)))
    found = [
        pair
        for pair in rivals
        if _names_recur(table, pair) and (evidence.nodes(*pair) > enough or not set(pair).isdisjoint(default))
    ]
    if not found or evidence.containment(*default) > 0.3:
        return []
    # Others that have far fewer names hold the nodes' kinds, and aliases hold the same network.
    best = max(found, key=lambda pair: evidence.nodes(*pair))
    others = [pair for pair in found if 2 * evidence.nodes(*pair) > evidence.nodes(*best) and pair != best]
    return [best, *(pair for pair in others if not all(map(evidence.are_aliases, pair, best)))]


def _is_numeric_rival(table: Table, default: Pair, pair: Pair) -> bool:
    """Any two columns of small numbers overlap, so the default must also give an odd network."""
    evidence, names = table.evidence, table.names
    if not all(evidence.in_whole_numbers(end) and not _named_otherwise(table, end) for end in pair):
        return False
    if vocabulary.id_column([names[pair[0]]]) == 0 and vocabulary.names_nominee(names[pair[1]]):
        return evidence.containment(*pair) > 0.7
    overlap, own = evidence.overlap(*pair), evidence.overlap(*default)
    if evidence.count < 6 or evidence.nodes(*pair) < 4 or counts_up(table.sample(pair[1])):
        return False
    if evidence.in_words(default[0]) and evidence.containment(*default) > 0.3:
        return False
    loops, repeats = evidence.loops(*default), evidence.repeats(*default)
    untidy = loops + repeats
    is_tree = not untidy and evidence.nodes(*default) == evidence.count + 1
    counts_rows = counts_up(table.sample(0))
    is_index = 0 in default and (counts_rows or (table.could_number_rows(0) and not is_tree))
    # A path's or a tree's links may be listed by one end, which then counts the rows too.
    if is_index and 0 not in pair and (own < 0.7 or loops > 0) and _is_tidy(table, pair):
        return True
    if counts_rows and (0 in pair or 0 in default):
        return False
    if is_tree or evidence.loops(*pair) > 0.005:
        return False
    # Times before the ends meet the nodes' numbers by chance, while the links recur.
    recurring = evidence.repeats(*pair) > max(0.4, repeats) and not evidence.loops(*pair)
    if loops and recurring and overlap > 0.3:
        return True
    dropped = min(set(default) - set(pair), key=evidence.distinct)
    handful = 2 * evidence.distinct(dropped) <= evidence.nodes(*pair) and (untidy > 0 or table.width > 3)
    return overlap > 0.3 and (handful or overlap > 2 * own or (overlap > max(own, 0.5) and untidy > 0.3))


def _is_tidy(table: Table, pair: Pair) -> bool:
    """A column of nodes and one of weights would have loops and repeats, or few numbers in common."""
    evidence = table.evidence
    overlap, loops = evidence.overlap(*pair), evidence.loops(*pair)
    if evidence.containment(*pair) <= 0.3 or evidence.count <= evidence.nodes(*pair):
        return False
    if evidence.repeats(*pair):
        return overlap > 0.5 and not loops and evidence.count >= 20
    # A matrix in long form has its loops too.
    return overlap == 1 or loops <= 0.005


def _two_mode_rivals(table: Table, default: Pair) -> list[Pair]:
    """If one end is an alias of the other, or a handful of kinds, a column left out may be the true end."""
    evidence = table.evidence
    left_out = [
        column
        for column in evidence.columns[2:_HANDFUL]
        if column not in default and not _named_otherwise(table, column)
        if evidence.in_words(column) or evidence.in_whole_numbers(column)
    ]
    if not left_out or evidence.count < 6 or evidence.containment(*default) > 0.3:
        return []
    poor, rich = sorted(default, key=evidence.distinct)
    repeating = evidence.repeats(*default) > 0.2
    if repeating and evidence.are_aliases(*default):
        rich, others = max(default, key=evidence.in_words), left_out
    elif evidence.distinct(poor) <= _HANDFUL and (repeating or vocabulary.names_category(table.names[poor])):
        others = [column for column in left_out if evidence.distinct(column) >= 2 * evidence.distinct(poor)]
        others = list(filter(evidence.in_words, others))
    else:
        return []
    return [(rich, column) for column in others if not evidence.fixes(rich, column)][:3]


def _question(table: Table, pairs: list[Pair], named: Pair | None) -> Ambiguous:
    """About whichever end tells the pairs apart."""
    end = max((1, 0), key=lambda end: len({pair[end] for pair in pairs}))
    choices: dict[str, list[str]] = {}
    for pair in pairs:
        choices.setdefault(table.answer_for(pair[end]), []).append(
            " to ".join(table.names[each] for each in pair)
        )
    best, other = (listed(shown(table.names[column]) for column in pair) for pair in (pairs[0], pairs[-1]))
    problem = f"No header names the ends of the links, and {best} look as much like nodes as {other} do."
    if named in pairs:
        odd = next(column for column in named if column not in pairs[0])
        examples = listed(map(shown, sorted(table.evidence.values[odd])[:2]))
        problem = (
            f"{other} are named like the ends of links, but {shown(table.names[odd])} holds values such as "
            f"{examples}, and {best} look more like nodes."
        )
    return Ambiguous(
        problem,
        _OPTIONS[end],
        {answer: f"links from {listed(links, 'or')}" for answer, links in choices.items()},
    )


def _cannot_be_end(table: Table, column: int) -> bool:
    """Row numbers, times and weights may come before the two columns of nodes."""
    if table.width == 2:
        return False
    if column == arrow_column(table):
        return True
    times = f"{DATE}|{UNIX_TIME}"
    if column == 0 and table.all_match(0, DATE if table.header else times):
        return not table.all_match(1, times)
    if column == 1 and table.width > 3 and table.all_match(1, DATE):
        return not table.all_match(0, DATE)
    if column == 0 and _holds_measurements(table, 0) and not table.holds_numbers(1):
        return True
    if not table.header:
        return column == 0 and counts_seconds(table)
    name = table.header[column] if column < len(table.header) else ""
    if vocabulary.plain(name) in ("", "id", "edgeid", "linkid", "edge", "index", "key", "no", "suid"):
        return len(set(table.sample(column))) == len(table.head)
    return _named_otherwise(table, column)


def arrow_column(table: Table) -> int | None:
    """The column of arrows or dashes between the ends, as in 'Ann -> Bob'."""
    if table.width < 3 or not table.all_match(1, ARROW):
        return None
    # Before a number, a dash may be a gap.
    return 1 if table.width == 3 or not table.all_match(1, "-|–") else None


def _named_otherwise(table: Table, column: int) -> bool:
    name = table.names[column]
    is_index = column == 0 and table.header is not None and not table.header[0]
    return is_index or vocabulary.time_column([name]) == 0 or vocabulary.weight_column([name]) == 0


def counts_seconds(table: Table) -> bool:
    """SocioPatterns' contacts start with their time, in steps of 20 seconds."""
    if len(table.head) < 10 or not table.all_match(0, r"\d{0,9}[02468]0|0"):
        return False
    times = [int(cell) for cell in table.sample(0)]
    return (
        times == sorted(times)
        and times[0] < times[-1]
        and table.evidence.overlap(1, 2) > table.evidence.overlap(0, 1)
    )


def _holds_measurements(table: Table, column: int) -> bool:
    cells = table.sample(column)
    return table.holds_numbers(column) and 5 * sum(map(is_fraction, cells)) >= len(cells)


def _refuse_implausible(table: Table, source: int, target: int) -> None:
    """Nothing named these columns as nodes, so refuse tables that are plainly something else."""
    names, ends = table.names, (source, target)
    anyway = Advice("To read it as links anyway", _OPTIONS)
    cells = [*table.sample(source), *table.sample(target)]
    wordy = sum(cell.count(" ") for cell in cells) > 2 * len(cells) and len(set(cells)) == len(cells)
    if not table.header and (wordy or (len(table.rows) == 1 and table.width > 4)):
        raise ReadingError(
            f"The file reads as running text, such as {shown(' '.join(table.head[0]))}.", anyway
        )
    few_values = table.width > 3 and len(set(cells)) <= 2 < len(table.head)
    for column in ends:
        named_as_value = vocabulary.names_measurement(names[column]) and table.holds_numbers(column)
        named_as_value |= table.all_match(column, "(?i)true|false|.+:")
        named_as_value |= table.all_match(column, DATE) and table.holds_numbers(source + target - column)
        # Names such as 1.1 and 1.2 come up in both columns.
        measured = _holds_measurements(table, column) and (
            table.width > 3 or table.evidence.overlap(*ends) <= 0.3
        )
        if named_as_value or few_values or measured:
            example = max(table.sample(column), key=is_fraction, default="")
            raise ReadingError(
                f"The table doesn't look like a list of links: {shown(names[column])} holds values such as "
                f"{shown(example)}, not nodes.",
                anyway,
            )
    one_end = len({"source", "target"} & set(map(vocabulary.plain, names))) == 1
    nodes = all(vocabulary.names_kind_of_node(names[column]) for column in ends)
    if one_end and not nodes and table.evidence.containment(source, target) < 0.3:
        raise ReadingError(
            f"The columns are {listed(names)}: a source or a target is missing.",
            Advice("If it has another name", _OPTIONS),
        )
    if not table.header and source == 0 and table.width > 2:
        _ask_about_further_columns(table, target)


def _ask_about_further_columns(table: Table, target: int) -> None:
    evidence, links = table.evidence, "the first two fields are the link"
    timed = table.all_match(table.width - 1, UNIX_TIME)
    if table.width > 3 and not timed and evidence.in_whole_numbers(0) and evidence.loops(0, target) > 0.1:
        raise Ambiguous(
            "Read as links, many of these rows of numbers would join a node to itself.",
            "layout",
            {"two-mode": "a matrix that links each row to each column", "links": links},
        )
    third = set(table.sample(2))
    in_words = not table.holds_numbers(2) and not table.all_match(2, DATE)
    varied = len(third) > 2 and 2 * len(third) > len(set(table.sample(1)))
    if table.sheet.separator == " " and target == 1 and in_words and (varied or len(table.head) < 3):
        raise Ambiguous(
            f"Line {table.rows.lines[0]}, {shown(' '.join(table.head[0]))}, has more words than a link "
            "has ends. Names with spaces need quotes or tabs.",
            "layout",
            {"links": links, "lists": "a node, then its neighbours"},
        )
