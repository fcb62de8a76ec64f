"""The reading options as the page labels and offers them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from netloupe.io.messages import ReadingError
from netloupe.io.options import CHOICES, FORMATS, LAYOUTS, SEPARATORS
from netloupe.io.receipt import Receipt

_YES_NO = {"yes": True, "no": False}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 without a byte order mark",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp1258": "Vietnamese (1258)",
    "cp874": "Thai (874)",
    "iso-8859-2": "Central European (ISO)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp932": "Japanese (932)",
    "gb18030": "Chinese (GB18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (949)",
    "mac-roman": "Mac Roman",
}
# The only options that the browser can set. None of them names a file.
_READINGS: Mapping[str, tuple[str, Mapping[str, str] | None]] = {
    "source_column": ("Source", None),
    "target_column": ("Target", None),
    "weight": ("Weight", None),
    "directed": ("Direction", {"yes": "directed", "no": "undirected"}),
    "repeated": (
        "Repeated links",
        {
            "mean": "average weights",
            "max": "largest weight",
            "first": "first weight",
            "count": "count as weight",
        },
    ),
    "modes": ("Sources and targets", {"one": "the same kind of node", "two": "two kinds of node"}),
    "projection": ("Project onto", None),
    "split": (
        "Several names in a cell",
        {mark: "no" if mark == "none" else f"split at “{mark}”" for mark in CHOICES["split"]},
    ),
    "names": ("Name nodes by", None),
    "negative": (
        "Negative weights",
        {"drop": "leave out", "absolute": "absolute value", "unweighted": "no weights"},
    ),
    "missing": ("Missing weights", {"one": "weigh 1", "drop": "leave out"}),
    "part": ("Part of the file", None),
    "layout": ("Layout", LAYOUTS),
    "header": ("Header", {"yes": "yes", "no": "no"}),
    "first_line": ("Table starts on line", None),
    "separator": ("Separator", {name: name for name in SEPARATORS}),
    "decimal": ("Decimal mark", {"point": "point (1,234.5)", "comma": "comma (1.234,5)"}),
    "comments": ("Lines with # or %", {"no": "data"}),
    "encoding": ("Encoding", ENCODINGS),
    "node_encoding": ("Node table's encoding", ENCODINGS),
    "file_format": ("Format", FORMATS),
}
_DEFAULTS = {
    "repeated": "add weights",
    "negative": "ask",
    "missing": "ask",
    "comments": "comments",
    "projection": "keep both modes",
}
_OF_TABLES = {
    "source_column",
    "target_column",
    "split",
    "header",
    "first_line",
    "separator",
    "decimal",
    "comments",
}


def overridden(options: Mapping[str, Any], option: str, value: str) -> dict[str, Any]:
    """The options with one that the browser chose; an empty value leaves it to the reader again."""
    if option not in _READINGS:
        return dict(options)
    # Columns and names chosen for one sheet or layout mean nothing in another.
    stale = (
        {"source_column", "target_column", "weight", "names", "projection"}
        if option in ("part", "layout")
        else set()
    )
    kept = {name: chosen for name, chosen in options.items() if name != option and name not in stale}
    if not value.strip():
        return kept
    if option in ("directed", "header", "comments"):
        return kept | {option: _YES_NO.get(value, value)}
    return kept | {option: int(value) if option == "first_line" and value.strip().isdecimal() else value}


class Offer(NamedTuple):
    """A control: its option, its value as text, and the text for each value unless it is typed."""

    option: str
    label: str
    value: str
    choices: Mapping[str, str] | None


def readings(receipt: Receipt | None, options: Mapping[str, Any]) -> list[Offer]:
    """A control for each reading that applies. Without a receipt, the file was refused: any may help."""
    found = _found_choices(receipt) if receipt else {}
    taken = _taken(receipt) if receipt else {}
    offers = []
    for option, (label, fixed) in _READINGS.items():
        choices = found.get(option, fixed)
        if option not in options and (choices == {} or (receipt and not _applies(option, receipt))):
            continue
        chosen = options.get(option, "")
        value = ("yes" if chosen else "no") if isinstance(chosen, bool) else str(chosen)
        if choices is not None:
            automatic = (
                f"auto: {taken[option]}" if taken.get(option) and option not in options else "automatic"
            )
            default = {"": _DEFAULTS.get(option, automatic)}
            choices = default | {value: value} | default | dict(choices)
        offers.append(Offer(option, label, value, choices))
    return offers


def _taken(receipt: Receipt) -> dict[str, object]:
    """What the reader chose by itself."""
    account = receipt.account
    column = dict(zip(account.roles, account.columns, strict=True))
    return {
        "source_column": column.get("source"),
        "target_column": column.get("target"),
        "weight": column.get("weight", None if account.weight else "none"),
        "directed": "directed" if receipt.network.directed else "undirected",
        "names": receipt.named_by,
        "part": account.part,
        "layout": LAYOUTS.get(account.layout or ""),
        "header": "yes" if account.header_line else "no",
        "separator": account.separator_name,
        "encoding": account.encoding,
    }


def page_style(option: str, value: str | None) -> str:
    """An option as the page labels it."""
    label, choices = _READINGS.get(option, (option.replace("_", " ").capitalize(), None))
    return f"“{label}”" + ("" if value is None else f" to “{(choices or {}).get(value, value)}”")


def page_words(error: Exception) -> str:
    return error.worded(page_style) if isinstance(error, ReadingError) else str(error)


def _applies(option: str, receipt: Receipt) -> bool:
    account = receipt.account
    if option == "node_encoding":
        return bool(account.node_tables) or any(guess.option == option for guess in account.guesses)
    if not account.format:
        return False
    if option in ("source_column", "target_column", "split", "modes"):
        return account.layout == "links" and bool(account.preview_lines)
    if option in ("separator", "encoding"):
        return getattr(account, option) is not None
    if option == "layout":
        return account.layout is not None
    return option not in _OF_TABLES or bool(account.preview_lines)


def _found_choices(receipt: Receipt) -> dict[str, Mapping[str, str]]:
    account = receipt.account
    is_edge_list = account.layout in ("links", "transposed", "joined", None)
    has_columns = is_edge_list and account.format != FORMATS["pajek"]
    columns = list(account.columns[:200]) if has_columns else []
    weights = [
        name for name, role in zip(columns, account.roles, strict=False) if role not in ("source", "target")
    ]
    names = [name for name in [receipt.named_by, *receipt.network.attributes] if name != "id"]
    lists = {
        "source_column": columns,
        "target_column": columns,
        "weight": ["none", *weights],
        "projection": account.modes or (),
        "names": ["id", *names] if names else [],
        "part": account.parts[:200] if len(account.parts) > 1 else [],
    }
    return {option: {name: name for name in values} for option, values in lists.items()}
