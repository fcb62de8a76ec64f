"""A sheet as links, in whichever layout it has."""

import re
from dataclasses import replace

import numpy as np

from netloupe.core.errors import InputError
from netloupe.core.progress import report
from netloupe.io.account import PREVIEW_COLUMNS, PREVIEW_ROWS, Account
from netloupe.io.links import Links
from netloupe.io.messages import Advice, Ambiguous, ReadingError, shown
from netloupe.io.node_tables import looks_like_node_table, nodes_only
from netloupe.io.options import ReadOptions
from netloupe.io.tables import lists, reshaping
from netloupe.io.tables.doubts import skip_size_line
from netloupe.io.tables.edge_lists import declarations, read_edge_list
from netloupe.io.tables.ends import arrow_column
from netloupe.io.tables.joined_cells import split_joined_cells
from netloupe.io.tables.margins import find_table
from netloupe.io.tables.matrix_tables import looks_like_matrix, read_matrix
from netloupe.io.tables.rows import Sheet
from netloupe.io.tables.table import Table
from netloupe.io.vocabulary import plain


def read_sheet(sheet: Sheet, options: ReadOptions, *, timed: bool = False) -> Links:
    """With `timed`, the links must have times."""
    table = find_table(sheet, options, expect_header=options.layout == "nodes")
    report(0, "Finding the layout")
    reshaping.drop_saved_indexes(table)
    if (
        options.layout in (None, "links")
        and not (table.layout or options.first_line)
        and sheet.header is None
    ):
        skip_size_line(table)
    if options.layout in (None, "matrix"):
        reshaping.put_labels_first(table)
    layout = table.layout or options.layout or ("links" if timed else _layout(table, options))
    account = Account(layout=layout, separator=sheet.separator)
    if layout == "transposed":
        reshaping.transpose(table)
        links = read_edge_list(table, replace(options, layout=layout), account, timed=timed)
    elif layout == "keywords":
        links = read_edge_list(table, replace(options, layout=layout, header=False), account, timed=timed)
    elif layout in ("links", "joined"):
        reshaping.split_named_links(table)
        if split_joined_cells(table, options):
            account.layout = "joined"
        reshaping.split_listed_ends(table, options)
        links = read_edge_list(table, options, account, timed=timed)
    elif layout == "nodes":
        links = nodes_only(table, options, account)
    elif layout == "survey":
        links = lists.read_survey(table, options, account)
    elif layout == "sif":
        links = lists.read_sif(table, account)
    elif layout == "lists":
        links = lists.read_lists(table, options, account)
    else:
        links = read_matrix(table, options, account)
    if timed and links.times is None:
        raise InputError("Only a list of links can have a time column.")
    _complete(account, table)
    return links


def _layout(table: Table, options: ReadOptions) -> str:
    """Layouts with the most telling signs are tried first. What fits no other is an edge list."""
    chosen = (options.source_column, options.target_column, options.time)
    if any(column is not None for column in chosen) or declarations(table).directed is not None:
        return "links"
    if arrow_column(table):
        return "links"
    if transposed := reshaping.transposed_fit(table):
        return "transposed"
    if table.header and lists.looks_like_lists(table):
        return "lists"
    if table.header and lists.looks_like_survey(table):
        return "survey"
    if looks_like_matrix(table, options):
        return "matrix"
    if transposed is None:
        raise Ambiguous(
            f"The table is {len(table.rows)} long rows of whole numbers.",
            "layout",
            {
                "transposed": "a row of sources, then a row of targets",
                "two-mode": "a matrix that links each row to each column",
                "links": "each row is one link",
            },
        )
    if not table.header and lists.looks_like_lists(table):
        return "lists"
    if not table.header and lists.looks_like_survey(table):
        return "survey"
    if looks_like_node_table(table):
        if "label" in map(plain, table.names):
            return "nodes"
        raise ReadingError(
            f"The table has one row per {shown(table.names[0])}, and no column that refers to other rows.",
            Advice("If it describes a network's nodes", ("node_table",)),
            Advice("If two of its columns are links", ("source_column", "target_column")),
        )
    return "sif" if lists.looks_like_sif(table) else "links"


def _complete(account: Account, table: Table) -> None:
    width = min(len(account.columns), PREVIEW_COLUMNS)
    rows = table.head[:PREVIEW_ROWS]
    account.preview = tuple(tuple([*row, *[""] * width][:width]) for row in rows)
    account.preview_lines = tuple(table.rows.lines[: len(rows)].tolist())
    account.header_line, account.rows = table.header_line, len(table.rows)
    account.notes += table.notes
    comments = np.array([line for line in table.sheet.comments if line != table.header_line], int)
    skipped = {"comments": comments, **table.skipped}
    account.skipped = {reason: lines.astype(int) for reason, lines in skipped.items() if len(lines)}
    listed_as_links = [
        text for text in table.sheet.comments.values() if re.match(r"[#%]\w+[,;\t ][#%]\w", text)
    ]
    if listed_as_links:
        account.notes.append(
            f"Comment lines that look like links between names that start with # or %: "
            f"{len(listed_as_links):,}. Turn the comments option off to read them."
        )
