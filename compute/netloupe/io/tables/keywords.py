"""Files whose lines start with a word that says what they hold, as in 'node 1' and 'edge 1 2'."""

import re
from collections import defaultdict

import numpy as np

from netloupe.core.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.cells import first_repeat, is_among, matches, texts
from netloupe.io.messages import Ambiguous, ReadingError, listed, shown
from netloupe.io.options import ReadOptions
from netloupe.io.tables.table import Table, usual_width
from netloupe.io.vocabulary import LINK_KEYWORD

_NODE = r"(?i)([vn]|(add_?)?(vertex|node)([_-]\w+)?):?"
_ROWS_JUDGED, _MOST_KEYWORDS = 300, 8


def keep_keyword_links(table: Table, options: ReadOptions) -> bool:
    """If lines start with keywords, keep the links and the nodes that they declare, without those words."""
    chosen = (options.source_column, options.target_column, options.header or None)
    if options.layout not in (None, "keywords") or chosen != (None,) * 3 or not len(table.rows):
        return False
    keywords = _link_keywords(table, asked=options.layout is not None)
    if not keywords:
        if options.layout:
            raise ReadingError("No lines start with a repeated keyword that is followed by two nodes.")
        return False
    firsts = table.rows.column(0)
    is_link = is_among(firsts, texts(keywords))
    is_node = matches(firsts, _NODE) & ~is_link & ~table.rows.blank(1)
    nodes = table.rows.column(1).filter(is_node)
    if (twice := first_repeat(nodes)) is not None:
        raise InputError(
            f"The file declares the node {shown(twice)} twice, as a collection of graphs in gSpan's format "
            "does. Save each graph in a file of its own."
        )
    table.skip(~(is_link | is_node), "neither a link nor a node")
    table.replace_rows(table.rows[is_link[is_link | is_node]].without_first_column())
    table.nodes = nodes.to_pylist()
    table.directed = all(word.lower() in ("a", "arc") for word in keywords) or None
    table.notes.append(f"The links are the lines that start with {listed(map(shown, keywords), 'or')}.")
    table.layout = "keywords"
    return True


def _link_keywords(table: Table, *, asked: bool) -> list[str]:
    """Words that start many lines, are no nodes, and are followed by two fields that share their names."""
    first = table.head[0]
    has_header = table.sheet.separator != " " and len(first) > 2 and first[0] not in table.sample(0)[1:]
    if not asked and (has_header or any(vocabulary.named_ends(row) for row in table.head[:5])):
        return []
    drawn = table.rows[:: len(table.rows) // _ROWS_JUDGED + 1]
    words = [word for word in drawn.column(0).to_pylist() if re.fullmatch(r"[^\W\d][\w-]*:?", word)]
    repeated = [word for word in dict.fromkeys(words) if words.count(word) > 1]
    if len(repeated) > _MOST_KEYWORDS or 3 * sum(map(words.count, repeated)) < len(drawn):
        return []
    lines = defaultdict(list)
    for row in drawn.head() + drawn[len(drawn) // 2 :].head():
        lines[row[0]].append(row)
    if any(cell in repeated for rows in lines.values() for row in rows for cell in row[1:3] if len(row) > 1):
        return []
    linking = [word for word in repeated if _is_followed_by_links(table, word)]
    known = [word for word in linking if re.fullmatch(LINK_KEYWORD, word)]
    widths = {usual_width(lines[word]) for word in linking}
    others = [word for word in lines if word not in linking]
    records = [word for word in others if re.fullmatch(_NODE, word) or set(map(len, lines[word])) - widths]
    # Lines of one shape after several words are links of several layers, or from a few nodes.
    if known and (records or len(lines) == len(known)):
        return known
    if asked or not (linking and records):
        return linking * asked
    raise Ambiguous(
        f"Lines start with repeated words, such as {shown(linking[0])}, that are no link's target.",
        "layout",
        {
            "keywords": f"the links follow {listed(map(shown, linking), 'or')}",
            "links": "those words are nodes",
        },
    )


def _is_followed_by_links(table: Table, word: str) -> bool:
    rows = table.rows[np.flatnonzero(is_among(table.rows.column(0), texts([word])))]
    evidence = Table(table.sheet, rows.without_first_column()).evidence
    if len(evidence.columns) < 2 or evidence.loops(0, 1) > 0.4 or re.fullmatch(_NODE, word):
        return False
    if len(word) > 2 and re.fullmatch(LINK_KEYWORD, word):
        return True
    # A star's targets each come once, and only by chance among its weights.
    is_tree = evidence.nodes(0, 1) == evidence.count + 1 and evidence.overlap(0, 1) > 0.3
    is_tree = is_tree and bool(re.fullmatch(LINK_KEYWORD, word)) and not evidence.loops(0, 1)
    is_star = evidence.is_unique(0) and not (evidence.in_words(0) or is_tree)
    return evidence.containment(0, 1) > 0.3 and not is_star
