"""Ways of writing links that are not delimited text, but become it when rewritten line by line."""

import re

from netloupe.io.tables.splitting import first_lines
from netloupe.io.values import ARROW, is_number

_NAME = r"""(?:'[^'\n]*'|"[^"\n]*"|np\.\w+\([^()\n]*\)|[^\s,()\[\]{}'"][^,()\[\]{}\n]*)"""
_TUPLE = rf"[(\[{{] *{_NAME}(?:, *(?:{_NAME}|\{{[^{{}}\n]*\}}))*+ *[)\]}}]"
# Dashes and brackets are common inside names, so they need spaces round them.
_ARROW = rf"(?<! )(?: ++(?=(?:{ARROW}) )| *+(?=[-=]+>|<[-=]|[→←↔]|\b--\b))({ARROW}) *"
_ARROWED = r"(?:[^,;\t]|, )+(?:,-?[\d.]+)?;? *"
_CALL = r"[ \t]*(?:\w+\.)?([^\W\d]\w*)\(([^()\n]+)\)[.;,]? *"
_WEIGHT = r"(?:[:,] *| +)(-?\.?\d[\d.]*)"
_BEFORE_LIST = r"(:| -> | <- )"
_NEIGHBOURS = (
    r"[ \t]*(?:(?:[^:,;\t\n]+):(?: |\t|$|(?=[^\d/:\\]|\d+(?:[ ,]|$)))|[^,;\t\n]+? (?:->|<-) )[^:\n]*"
)


def as_delimited(text: str) -> tuple[str, str | None]:
    """The text as rows of fields, and its layout if the notation states one."""
    text = without_resaving(text)
    if re.match(rf"\s*\{{\s*{_NAME}: [\[{{(]", text):
        # A printed dict of neighbours. Each node gets a line.
        text = re.sub(r"(?<=[\]})]),\s*", "\n", re.sub(r",\s+", ", ", text.strip()[1:-1]))
    lines = first_lines(text)
    if len(lines) > 2 and all(re.fullmatch(_CALL, line) for line in lines) and "," in "".join(lines):
        # Facts or code, as in edge(1, 2). The function's name becomes the line's keyword.
        return _from_printed(re.sub(f"(?m)^{_CALL}$", r"(\1, \2)", text).replace(" weight=", " ")), None
    if is_printed(lines):
        return _from_printed(text), None
    if re.search(r"(?m)^[^#\n]+[ \t,][^\n]+(?<!:)[ \t,]\{('.*': .*)?\}[ \t]*$", text[:2000]):
        text = with_plain_weights(text)
    elif _are_neighbour_lists(lines):
        return _from_neighbour_lists(text, lines), "lists" if ":" in lines[0] else None
    elif _are_arrows(lines):
        text = _from_arrows(text, lines)
    elif _are_weighted_lists(lines):
        text = re.sub(r"(?m)^(?![#%])(\S+)(.*)$", _weighted_links, text)
    if re.match(r"\([^()\n]+\) \(", text):
        # networkx writes a grid's nodes as (0, 1), without quotes.
        text = re.sub(r"\([^()\n]+\)", r'"\g<0>"', text)
    return text, None


def without_resaving(text: str) -> str:
    """Undo the work of a spreadsheet that expected another separator, and took each line for one cell."""
    lines = first_lines(text)
    if len(lines) > 1 and all(re.fullmatch(r'"(?=.*[,;\t].*")(?:[^"]|"")*+"[;,\t]*', line) for line in lines):
        return re.sub(r'(?m)^"(.*)"[;,\t]*$', lambda line: line[1].replace('""', '"'), text)
    for used, added in (",;", ";,"):
        if len(lines) > 1 and all(re.fullmatch(f"[^;,]*{used}[^{added}]*{added}+", line) for line in lines):
            return re.sub(f"(?m){added}+$", "", text)
    return text


def is_printed(lines: list[str]) -> bool:
    """Python's or NumPy's printout: a tuple on each line, or a list of them."""
    listed = bool(lines) and re.match(rf"\s*(?:\w+\()?[\[{{]\s*{_TUPLE}[,\s\]]*(?:[(\[]|$)", lines[0])
    return bool(
        listed or (lines and all(re.fullmatch(rf"\s*(?:{_TUPLE},?|[\[\]])\s*", line) for line in lines))
    )


def _from_printed(text: str) -> str:
    text = with_plain_weights(re.sub(r"(?m), *(\{[^{}\n]*\}) *[)\]][,\])]* *", r", \1\n", text))
    # The closing bracket of a tuple ends a row. Other brackets, commas and quotes only frame the names.
    tokens = rf"(?m)^[#%].*|\w+\((?=\[)|({_NAME})|([)\]}}][ ,\])}}]*\n?|\n)|."

    def field(token: re.Match[str]) -> str:
        if token[1] is None:
            return "\n" if token[2] else ""
        name = re.sub(r"^np\.\w+\((.*)\)$", r"\1", token[1].strip())
        if name[0] in "'\"":
            return '"' + name[1:-1].replace('"', '""') + '"\t'
        return (re.sub(" +", "\t", name) if re.fullmatch(r"[\d.eE+ -]+", name) else name) + "\t"

    return re.sub(tokens, field, text)


def _are_neighbour_lists(lines: list[str]) -> bool:
    """'Ann: Bob Cy' or 'Ann -> Bob, Cy', where some neighbours have lines of their own."""
    if len(lines) < 2 or not all(re.fullmatch(_NEIGHBOURS, line) for line in lines):
        return False
    nodes, rests = zip(*(re.split(_BEFORE_LIST, line, maxsplit=1)[::2] for line in lines), strict=True)
    if 2 * len(set(nodes)) < len(nodes) and not all(rest[:1].isspace() for rest in rests):
        return False
    # In '7 (2): 3 9', the brackets count the neighbours.
    if all(node.endswith(f" ({len(rest.split())})") for node, rest in zip(nodes, rests, strict=True)):
        return False
    spaced = len({len(rest.split()) for rest in rests}) > 2 and not any(" " in node.strip() for node in nodes)
    if ":" not in lines[0] and not (spaced or any("," in rest for rest in rests)):
        return False
    # Chains, and arrows before a weight, as in 'Ann -> Bob: 2'.
    if any(re.search("->|<-", part) for part in (*nodes, *rests)) or any(":" in rest for rest in rests):
        return False
    neighbours = {
        name.strip(" []{}()'\"") for rest in rests for name in [*rest.split(), *re.split("[,;]", rest)]
    }
    # In 'Ann -- Bob: 2', the number is a weight.
    if all(is_number(rest.strip(")]")) for rest in rests) and not any(map(str.isdecimal, nodes)):
        return False
    # In a long file, the neighbours' own lines may come much later.
    tidy = len(set(nodes)) == len(nodes) > 100 and not any(rest[:1].strip() for rest in rests)
    return tidy or not neighbours.isdisjoint(node.strip(" '\"") for node in nodes)


def _from_neighbour_lists(text: str, lines: list[str]) -> str:
    spaced_names = any(" " in re.split(_BEFORE_LIST, line)[0].strip() for line in lines)
    between = r"[,;\t]" if spaced_names or any(re.search("[,;]", line) for line in lines) else r"\s+"

    def row(line: re.Match[str]) -> str:
        node, *others = (name.strip(" \t[]{}()'\"") for name in [line[1], *re.split(between, line[3])])
        if line[2] == ":":
            return "\t".join(filter(None, [node, *others])) + "\t"
        return "\n".join(f"{node}\t{line[2]}\t{other}" for other in others if other) or node

    return re.sub(rf"(?m)^(?![#%])(.*?){_BEFORE_LIST}(.*)$", row, text)


def _are_arrows(lines: list[str]) -> bool:
    """A few lines may be titles or lone nodes."""
    linking = sum(map(_is_link, lines))
    return linking > 0.8 * len(lines) and all(re.fullmatch(_ARROWED, line) for line in lines)


def _is_link(line: str) -> bool:
    """Several dashes are parts of names, and one among numbers is a gap."""
    parts = re.split(_ARROW, line)
    if set(parts[1::2]) - {"-", "--", "–"}:
        return True
    return len(parts) == 3 and all(sum(map(is_number, end.split())) < 2 for end in parts[::2])


def _from_arrows(text: str, lines: list[str]) -> str:
    """Each link's ends with the arrow between them, and its weight. A chain gives a row to each link."""
    if any(line.rstrip().endswith(";") for line in lines):
        text = re.sub(r"(?m); *$", "", text)
    # What is said about a link may follow it: [weight=2] as in DOT, (2), or a label after a colon.
    if any("=" in line and "[" in line for line in lines):
        text = re.sub(r'(?m) *\[(?:[^\]\n]*\bweight *= *"?([\d.]+))?[^\]\n]*\] *$', r"\t\1", text)
    for remark in (r" *\((-?[\d.]+)\)", r" *: +(\D[^:\n]*)"):
        if all(len(re.findall(remark, line)) == 1 and re.search(f"{remark};? *$", line) for line in lines):
            text = re.sub(f"(?m){remark} *$", r"\t\1", text)
    ends = [parts for line in first_lines(text) if len(parts := re.split(_ARROW, line.strip())) > 1]
    if any(len(parts) > 3 for parts in ends) and not any(parts[1] in "--–" for parts in ends):
        text = re.sub(rf"{_ARROW}([^\n]+?)(?={_ARROW})", r" \1 \2\n\2", text)
    # In 'Room 1 -> Room 2', the number is part of the name.
    sources, targets = (
        min((len(re.findall(rf"{_WEIGHT}\b", parts[end])) for parts in ends), default=0) for end in (0, -1)
    )
    if targets > sources and all(re.search(f"{_WEIGHT}$", parts[-1]) for parts in ends):
        text = re.sub(rf"(?m)(?<![-<>=|–→←↔ ]){_WEIGHT} *$", r"\t\1", text)
    return re.sub(_ARROW, r"\t\1\t", text)


def _are_weighted_lists(lines: list[str]) -> bool:
    """'Ann Bob:2 Cy:5' or '1 2,7 3,4', with one line to a node."""
    nodes, counts = {line.split()[0] for line in lines}, {len(line.split()) for line in lines}
    if not all(re.fullmatch(r"[^\s:,]+:?(\s+[^\s:,]+[:,]-?[\d.]+)*\s*", line) for line in lines):
        return False
    neighbours = [name for line in lines for name in re.findall(r"\s([^\s:,]+)[:,]", line)]
    # Decimal commas would give a row the same neighbour again and again.
    varied = 2 * len(set(neighbours)) > len(nodes)
    return len(nodes) == len(lines) and len(counts) > 2 and varied


def _weighted_links(line: re.Match[str]) -> str:
    node, pairs = line[1].rstrip(":"), re.findall(r"(\S+)[:,](\S+)", line[2])
    return "\n".join(f"{node}\t{neighbour}\t{weight}" for neighbour, weight in pairs) or node


def with_plain_weights(text: str) -> str:
    """networkx ends each line with a dict of the link's data. Only the weight in it matters."""
    data = r"\{('.*)?\}[ \t]*$"
    if "'weight':" not in text:
        return re.sub(rf"(?m)[ \t,]{data}", "", text)
    # Most files hold nothing else, and need no pattern with groups, which is slow.
    if re.fullmatch(r"(?:[^{}\n]+[ \t,]\{'weight': [\w.+-]+\}\n)*+", text):
        return text.replace("{'weight': ", "").replace("}", "")
    text = re.sub(r"(?m)(?<=[ \t,])\{.*?'weight': (?:np\.\w+\()?([^,})]+).*\}[ \t]*$", r"\1", text)
    return re.sub(rf"(?m)(?<=[ \t,]){data}", "1", text)
