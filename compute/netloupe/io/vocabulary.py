"""What people call their columns."""

import re
from collections.abc import Sequence
from itertools import pairwise


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# What pandas and R's readr call an index that was saved without a name and read again.
SAVED_INDEX = r"Unnamed: 0(\.\d+)?|\.\.\.1"
# What a line that holds a link may start with, as in 'edge 1 2'.
LINK_KEYWORD = r"(?i:[eal]|(?:add_?)?(?:edge|arc|link)(?:[_-]\w+)?):?"
# These pairs mark a header wherever they stand, and are listed by preference.
_END_PAIRS = [
    pair.split(":")
    for pair in _words(
        "source:target from:to src:dst src:dest src:tgt src:trg src:target source:destination source:dest "
        "source:sink origin:destination origin:dest origin:target pre:post presynaptic:postsynaptic "
        "sender:receiver sender:recipient ego:alter start:end tail:head parent:child citing:cited "
        "exporter:importer regulator:target tf:target bait:prey follower:followee follower:followed "
        "buyer:seller supplier:customer caller:callee prey:predator resource:consumer subject:object "
        "quelle:ziel von:nach origen:destino origem:destino source:cible origine:destination"
    )
]
# Nodes can have these names too, so they mark a header only when they don't come up again.
_LETTER_PAIRS = ({"u", "v"}, {"i", "j"}, {"row", "col"}, {"row", "column"})
_KINDS_OF_NODE = frozenset(
    _words(
        "node vertex id name label user person people member actor author character player student friend "
        "gene protein neuron species plant pollinator host parasite drug disease word term tag item product "
        "movie film paper journal event group club team company firm bank board director country city "
        "airport airline station page site document topic source target from to partner reporter employee "
        "manager winner loser hero comic interactor respondent"
    )
)
_PEOPLE = _words("user person actor author customer member student director")
_THINGS = _words("item movie film product book paper event group club course tag song artist company board")
_TWO_MODES = [
    pair.split(":")
    for pair in _words(
        "plant:pollinator plant:animal plant:insect plant:bird plant:herbivore host:parasite host:virus "
        "species:site drug:disease drug:gene drug:protein gene:disease document:word document:term "
        "country:product patient:doctor bank:firm"
    )
]
_NOMINEES = _words(
    "friend alter nomin choice contact neighbo advi manager boss supervisor parent reportsto mentor follows "
    "knows colleague partner"
)
_CATEGORIES = _words(
    "layer relation relationship predicate interaction type kind category class group community cluster "
    "module"
)
_ID_WORDS = _words("id nodeid node index vertex vertexid key name nodename label")
_LABEL_WORDS = _words("label name nodelabel nodename displayname sharedname")
_WEIGHT_WORDS = _words(
    "weight weights edgeweight linkweight combinedscore w wt value strength count counts synapses score "
    "frequency freq flow amount volume intensity gewicht poids peso n"
)
_MEASUREMENTS = _words("age price mass height length size total quantity temperature population salary")
_TIME_WORDS = _words(
    "time timestamp datetime date t ts unixtime year month week day period datum start "
    "step timestep frame tick hour minute onset when"
)
_ORDINAL = r"\d+(st|nd|rd|th)?|first|second|third|fourth|fifth"
_NOT_WEIGHTS = re.compile(
    r".*(id|key|index|type|kind|class|category|code|layer|group|year|date|time|stamp|colou?r|label|name)|"
    r"age|round|book|season|episode|chapter|wave|row|no|nr|end|lat.*|lon.*|[xyz]|p|q|pval.*|qval.*|fdr|sign|directed|"
    r"source|target|from|to|since|until|zip|pmid|flight|port|sex|gender|rank|order|unnamed\d*|.*betweenness|"
)


def plain(name: str) -> str:
    """A column's name without case, punctuation, or a unit in brackets."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\S) *[(\[].*[)\]]$", "", name[:100]).casefold())


def _first(header: Sequence[str], words: Sequence[str]) -> int | None:
    names = [plain(name) for name in header]
    return next((names.index(word) for word in words if word in names), None)


def named_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The source and target columns, where their names say so: Source and Target, from_id and to_id."""
    names = [plain(name) for name in header[:60]]
    position = {name: column for column, name in reversed(list(enumerate(names)))}
    for source, target in _END_PAIRS:
        if source in position and target in position and (source, target) != ("start", "end"):
            return position[source], position[target]
    for source, target in _END_PAIRS:
        for column, name in enumerate(names):
            if name.startswith(source) or name.endswith(source):
                rest = name.replace(source, "", 1)
                known = rest.removesuffix("id").removesuffix("name") in {"", *_KINDS_OF_NODE}
                partner = position.get(name.replace(source, target, 1))
                # Start and end are as often the times of a link as its nodes.
                if known and partner is not None and (name != "start" or column == 0):
                    return column, partner
    return None


def paired_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """Two columns named alike, such as node1 and node2, or Gene A and Gene B; or u and v; or node twice."""
    names = [plain(name) for name in header[:60]]
    pairs = [
        (column, names.index(name[:-1] + second))
        for column, name in enumerate(names)
        for first, second, third in ("123", "abc")
        if name[1:].endswith(first) and name[:-1] + second in names and name[:-1] + third not in names
        if not (name[:-1].isdigit() or names_category(name[:-1]) or names_measurement(name[:-1]))
    ]
    if pairs:
        return max(pairs, key=lambda pair: names_kind_of_node(names[pair[0]]))
    for column, (name, following) in enumerate(pairwise(names)):
        if {name, following} in _LETTER_PAIRS or (name == following and names_kind_of_node(name)):
            return column, column + 1
    return None


def numbered_series(header: Sequence[str]) -> list[int]:
    """The longest run of columns named alike but for a number, such as friend1, friend2 and friend3."""
    # R and spreadsheets number the columns that have no names.
    unnamed = "", "v", "x", "column", "unnamed"
    series: dict[str, list[int]] = {}
    for column, name in enumerate(header[:200]):
        if re.search(_ORDINAL, name[:100].casefold()) and stem(name) not in unnamed:
            series.setdefault(stem(name), []).append(column)
    return max(series.values(), key=len, default=[])


def stem(name: str) -> str:
    """'friend', for Friend (2) and for Second friend."""
    return re.sub(_ORDINAL, "", plain(re.sub(r"[()\[\]]", "", name)))


def names_nominee(name: str) -> bool:
    """Someone whom a respondent names, or a node that a row refers to."""
    return any(word in plain(name) for word in _NOMINEES)


def has_targets(name: str) -> bool:
    """Something that acts on what its table calls the target."""
    return plain(name).startswith(("drug", "compound", "ligand", "mirna", "regulator", "tf"))


def names_category(name: str) -> bool:
    """A column that sorts links or nodes into kinds."""
    return plain(name).removesuffix("id") in _CATEGORIES


def names_kind_of_node(name: str) -> bool:
    word = re.sub(r"(id|name|[12])$", "", plain(name)) or plain(name)
    return bool(
        {word, word.removesuffix("s"), word.removesuffix("a"), word.removesuffix("b")} & _KINDS_OF_NODE
    )


def names_place(header: Sequence[str]) -> bool:
    return [plain(name) for name in header] == ["x", "y"]


def names_two_modes(source: str, target: str) -> bool:
    """Two kinds of node, as in user_id and movie_id, or plant and pollinator."""
    kinds = [plain(name).removesuffix("id") for name in (source, target)]
    return any(
        (first in _PEOPLE and second in _THINGS) or [first, second] in _TWO_MODES
        for first, second in (kinds, kinds[::-1])
    )


def id_column(header: Sequence[str]) -> int | None:
    return _first(header, _ID_WORDS)


def label_columns(header: Sequence[str]) -> list[str]:
    return [name for word in _LABEL_WORDS for name in header if plain(name) == word]


def weight_column(header: Sequence[str]) -> int | None:
    return _first(header, _WEIGHT_WORDS)


def time_column(header: Sequence[str]) -> int | None:
    return _first(header, _TIME_WORDS)


def is_total(name: str) -> bool:
    return plain(name) in ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "rowtotal", "rowsum")


def names_measurement(name: str) -> bool:
    return plain(name) in (*_WEIGHT_WORDS, *_MEASUREMENTS)


def could_be_weight(name: str) -> bool:
    return plain(name) not in _TIME_WORDS and not _NOT_WEIGHTS.fullmatch(plain(name))
