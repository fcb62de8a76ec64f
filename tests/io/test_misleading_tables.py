"""Tables whose column names or first fields mislead, and their ordinary neighbours."""

from itertools import product

import networkx as nx
import pytest

import netloupe as nl
from netloupe.io import Ambiguous
from tests.io.files import read, receipt, undirected, weights
from tests.io.test_inference import Planted, answers, is_planted, pairs, text

NET = Planted(30, 2)
TWO_MODES = [(a, f"{b} Ltd") for a, b, _ in NET.links]


def rows_of(header, row, links=TWO_MODES):
    return text([row(at, *link) for at, link in enumerate(links)], ",", header.split(","))


MISNAMED = {
    "drug,target,source": lambda at, a, b: (a, b, ["ChEMBL", "KEGG"][at % 2]),
    "mirna,target,source": lambda at, a, b: (a, b, f"PMID:{at}"),
    "source,compound,target": lambda at, a, b: (["ChEMBL", "KEGG"][at % 2], a, b),
    "drug,source,target": lambda at, a, b: (a, ["ChEMBL", "KEGG"][at % 2], b),
    "person,realm,from,to": lambda at, a, b: (a, b, 800 + at, 1100 + at),
    "director,company,from,to": lambda at, a, b: (a, b, f"201{at % 7}-01-01", f"202{at % 3}-12-31"),
    "player,club,from,to": lambda at, a, b: (a, b, 1990 + at % 9, [2001, 2005, "present"][at % 3]),
    "From,To,Who,Where": lambda at, a, b: (f"Jan 201{at % 7}", f"March 202{at % 3}", a, b),
    "gene1,gene2,from,to": lambda at, a, b: (a, b, 7 * at, 7 * at + 3),
}


@pytest.mark.parametrize("header", MISNAMED)
def test_named_ends_that_hold_something_else_are_a_question(header):
    content = rows_of(header, MISNAMED[header])
    with pytest.raises(Ambiguous, match="named like the ends") as asked:
        read(content)
    first = next(iter(asked.value.choices))
    assert weights(read(content, **{asked.value.option: first})) == undirected(TWO_MODES)


STARS = [(["Hub", "Port"][at % 2], name) for at, name in enumerate(NET.names)]
WELL_NAMED = {
    "source,target,label": lambda at, a, b: (a, b, f"link {at}"),
    "source,target,city": lambda at, a, b: (a, b, f"Town {at % 20}"),
    "Id,Label,Source,Target": lambda at, a, b: (at, f"e{at}", a, b),
    "id,target,source": lambda at, a, b: (f"e{at}", b, a),
    "source,source_name,target": lambda at, a, b: (a, a.upper(), b),
    "carrier,tailnum,origin,dest": lambda at, a, b: (f"Q{at % 5}", f"N{at}", a, b),
    "subject,predicate,object": lambda at, a, b: (a, f"p{at % 5}", b),
}


@pytest.mark.parametrize(("header", "links"), list(product(WELL_NAMED, [STARS, TWO_MODES])))
def test_named_ends_may_give_stars_or_two_modes(header, links):
    assert weights(read(rows_of(header, WELL_NAMED[header], links))) == undirected(links)


def test_telephone_numbers_are_no_times():
    calls = [(str(611_000_000 + b), str(611_000_000 + a)) for a, b, _ in NET.ids]
    content = rows_of("carrier,from,to", lambda at, a, b: (f"Tel{at % 3}", a, b), calls)
    assert weights(read(content)) == undirected(calls)


def survey(header, names):
    rows = [(names[at], 12 + at % 3, *(names[(at + step) % 30] for step in (1, 3, 7))) for at in range(30)]
    return text(rows, ",", header.split(",")), [(str(row[0]), str(each)) for row in rows for each in row[2:]]


@pytest.mark.parametrize("names", [NET.names, range(1, 31)])
@pytest.mark.parametrize("titles", ["Best friend,Second friend,Third friend", "Friend,Friend.1,Friend.2"])
def test_a_survey_keeps_a_column_that_has_no_number(titles, names):
    content, links = survey(f"Name,Age,{titles}", names)
    assert weights(read(content)) == undirected(links)


def test_a_survey_of_two_relations_is_a_question_and_one_can_be_kept():
    content, links = survey("Name,Age,Rival,Friend1,Friend2", NET.names)
    with pytest.raises(Ambiguous, match="'Rival'"):
        read(content)
    assert weights(read(content, layout="survey")) == undirected(links)
    friends = read(content, layout="survey", target_column="Friend1")
    assert weights(friends) == undirected(links[1::3] + links[2::3])


@pytest.mark.parametrize("header", [["origin", "dest", "cancelled"], None])
@pytest.mark.parametrize("values", [(0, 1), (1,) * 20 + (0,), ("0.0e+00", "1.0e+00"), (0, 0, 1, 2)])
def test_zeros_delete_no_links_unasked(header, values):
    rows = [(a, b, values[at % len(values)]) for at, (a, b, _) in enumerate(NET.links)]
    with pytest.raises(Ambiguous, match="is 0 in") as asked:
        read(text(rows, ",", header))
    counts = [outcome.links for outcome in asked.value.outcomes.values()]
    assert counts == [len(rows), sum(float(row[2]) > 0 for row in rows)]


def test_zeros_are_no_links_in_a_named_weight_or_a_table_of_all_pairs():
    rows = [(a, b, int(NET.graph.has_edge(a, b))) for a in range(30) for b in range(a)]
    assert read(text(rows, ",", ["from", "to", "tie"])).link_count == len(NET.ids)
    assert read("from,to,weight\na,b,0\nb,c,1\nc,d,1\nd,e,0\n").link_count == 2


@pytest.mark.parametrize("form", ["202401{:02}", "20{:02}03", "{}032021", "202401{:02}093000"])
@pytest.mark.parametrize("header", [None, ["from", "to", "signed"]])
def test_dates_in_digits_are_no_weights(form, header):
    rows = [(a, b, form.format(at * 5 % 28 + 1)) for at, (a, b, _) in enumerate(NET.ids)]
    assert is_planted(read(text(rows, " ", header)), NET, pairs(NET.ids))


def test_excels_day_numbers_are_a_question():
    with pytest.raises(Ambiguous, match="close together"):
        read(text([(a, b, 45000 + at * 37 % 300) for at, (a, b, _) in enumerate(NET.ids)], ","))


@pytest.mark.parametrize("above", ["", "count", "names"])
@pytest.mark.parametrize(("lower", "diagonal", "labelled"), list(product([0, 1], repeat=3)))
def test_a_triangle_in_ragged_rows(lower, diagonal, labelled, above):
    net = Planted(12, 1)
    rows = [
        [name] * labelled + list(row[: at + diagonal] if lower else row[at + 1 - diagonal :])
        for at, (name, row) in enumerate(zip(net.names, net.matrix().to_numpy() / 8, strict=True))
    ]
    top = {"": None, "count": [12], "names": [""] * labelled + net.names}[above]
    found = answers(text(filter(None, rows), ", \t"[lower + diagonal], top))
    links = [
        (a, b, weight / 8) for a, b, weight in (net.links if labelled or above == "names" else net.from_one)
    ]
    assert is_planted(found[0], net, links) and len(found) == 1 + (not (diagonal or labelled or above))


@pytest.mark.parametrize("upper", [0, 1])
def test_dashes_on_a_diagonal_are_no_links(upper):
    rows = [[*row[: at * (1 - upper)], "-", *row[at + 1 :]] for at, row in enumerate(NET.matrix().to_numpy())]
    assert is_planted(
        read(text([(name, *row) for name, row in zip(NET.names, rows, strict=True)], " ")), NET, NET.links
    )


def test_rs_printed_distances():
    values = NET.matrix().to_numpy() / 8
    content = text([(NET.names[at], *values[at, :at]) for at in range(1, 30)], " ", NET.names[:-1])
    assert is_planted(read(content), NET, [(a, b, weight / 8) for a, b, weight in NET.links])


def test_a_triangle_with_a_short_row_is_refused():
    rows = [row[at + (at == 4) :] for at, row in enumerate(NET.matrix().to_numpy())]
    with pytest.raises(nl.InputError, match="line 5 doesn't fit"):
        read(text(rows, " "))


def test_the_lists_of_a_complete_network_are_no_triangle():
    network = read("\n".join(nx.generate_adjlist(nx.complete_graph(7))))
    assert (network.node_count, network.link_count, network.weighted) == (7, 21, False)


WEIGHED = nx.Graph([(a, b, {"weight": weight}) for a, b, weight in NET.ids])
LISTS = {
    "counted": lambda near: [len(near), *near],
    "counted in brackets": lambda near: [f"({len(near)}):", *near],
    "closed": lambda near: [*near, -1],
    "weights, counted": lambda near: [len(near), *(f"{to} {data['weight']}" for to, data in near.items())],
    "weights": lambda near: [f"{to} {data['weight']}" for to, data in near.items()],
    "weights after colons": lambda near: [f"{to}:{data['weight']}" for to, data in near.items()],
}


@pytest.mark.parametrize("kind", LISTS)
def test_counts_weights_and_end_marks_are_no_neighbours(kind):
    content = text([(node, *LISTS[kind](WEIGHED[node])) for node in WEIGHED], " ")
    assert is_planted(read(content), NET, NET.ids if "weights" in kind else pairs(NET.ids))


def test_a_count_in_brackets_is_no_part_of_a_name_in_a_long_file():
    content = "".join(f"{node} (2): {(node + 1) % 300} {(node + 5) % 300}\n" for node in range(300))
    assert (read(content).node_count, read(content).link_count) == (300, 600)


def test_counted_lists_without_their_nodes_are_refused():
    with pytest.raises(nl.InputError, match="starts with the number"):
        read(text([(len(WEIGHED[node]), *WEIGHED[node]) for node in WEIGHED], " "))


@pytest.mark.parametrize(("keyword", "count"), [("E", 1), ("edge", 1), ("bond", 2)])
def test_lines_that_start_with_a_keyword(keyword, count):
    nodes = [("node", node, "red") for node in range(31)]
    content = text([("graph", "G"), *nodes, *((keyword, *link) for link in NET.ids), ("end",)], " ")
    network = answers(content)[0]
    assert (network.node_count, weights(network)) == (
        31,
        undirected([(str(a), str(b), w) for a, b, w in NET.ids]),
    )
    if count > 1:
        with pytest.raises(Ambiguous, match="'bond'"):
            read(content)


@pytest.mark.parametrize(
    "line",
    [
        "edge({}, {}, {}).",
        "G.add_edge('{}', '{}', weight={})",
        "{} -- {} [weight={}];",
        "{}--{},{}",
        "{} - {} ({})",
    ],
)
def test_links_written_as_code_or_with_a_remark(line):
    assert is_planted(read("\n".join(line.format(*link) for link in NET.links)), NET, NET.links)


def test_arcs_are_directed():
    assert read(text([("arc", *link) for link in NET.ids], " ")).directed


def test_the_rule_in_a_databases_printout_is_no_node():
    assert read(" src | dst\n-----+-----\n a | b\n b | c\n(2 rows)\n").node_count == 3


def test_a_hub_may_be_named_like_a_keyword():
    star = [("a", str(at), at % 5 + 1) for at in range(1, 20)]
    assert weights(read(text(star, ","))) == undirected(star)


def test_a_collection_of_graphs_is_refused():
    with pytest.raises(nl.InputError, match="gSpan"):
        read("t # 0\nv 0 1\nv 1 1\nv 2 1\ne 0 1 1\ne 1 2 1\nt # 1\nv 0 1\nv 1 2\ne 0 1 1\n")


@pytest.mark.parametrize(("counted", "letter"), [("Edges", "E"), ("Arcs", "A")])
def test_steinlib(counted, letter):
    content = (
        f"33D32945 STP File, STP Format Version 1.0\nSECTION Graph\nNodes 4\n{counted} 2\n"
        f"{letter} 1 2 5\n{letter} 2 3 7\nEND\nSECTION Terminals\nTerminals 1\nT 1\nEND\nEOF\n"
    )
    network = read(content)
    assert (network.node_count, network.directed) == (4, letter == "A")
    assert weights(network) == {("1", "2"): 5, ("2", "3"): 7}


@pytest.mark.parametrize(
    "content",
    [
        "a -> b\nc <- b\nc -> d\nd <-> e\n",
        "a->b;\nc<-b;\nc->d;\nd<->e;\n",
        "a → b → c → d\nd ↔ e\n",
        "a -> b\nc <- b\nd <- c, e\ne <- d\n",
        "from,to,way\na,b,->\nc,b,<-\nc,d,->\nd,e,--\n",
    ],
)
def test_each_arrow_gives_its_direction(content):
    assert set(weights(read(content))) == set(map(tuple, ["ab", "bc", "cd", "de", "ed"]))


def test_a_number_after_an_arrows_end_is_a_weight_unless_the_names_have_one():
    assert weights(read("St A -> St B 2\nSt C <- St B: 3\n")) == {("St A", "St B"): 2, ("St B", "St C"): 3}
    assert receipt("Room 1 -> Room 2\nRoom 3 <- Room 2\n").network.node_count == 3


def test_a_rank_is_no_weight():
    assert weights(read(rows_of("from,to,rank", lambda at, a, b: (a, b, 1 + at % 3)))) == undirected(
        TWO_MODES
    )


def test_places_on_a_grid_are_no_links_but_ends_named_x_and_y_are():
    net = Planted(90, 3)
    places = [(node, net.draw.randint(1, 90), net.draw.randint(1, 90)) for node in range(90)]
    with pytest.raises(nl.InputError, match="one row per 'id'"):
        read(text(places, ",", ["id", "x", "y"]))
    links = [(at, a, b) for at, (a, b, _) in enumerate(net.from_one)]
    assert read(text(links, ",", ["id", "x", "y"])).link_count == len(links)
