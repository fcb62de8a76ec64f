"""Tables whose first two columns are not simply the links, and ordinary ones that must raise no question.

Each kind is written for networks of several sizes, with several separators. It must give the network
that it was written from, or a question with an answer that does.
"""

import random
from io import StringIO
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netloupe as nl
from netloupe.io import Ambiguous
from tests.io.files import read, receipt, saved, undirected, weights

SYLLABLES = ["ka", "lo", "mi", "ren", "tas", "vu", "bri", "no", "sel", "da"]
NAMES = [(first + second).title() for first, second in product(SYLLABLES, repeat=2)]


class Planted:
    """A connected network with whole weights. Its links are (source, target, weight), by name and by id."""

    def __init__(self, size, seed):
        self.draw = random.Random(seed)
        self.graph = nx.powerlaw_cluster_graph(size, 2, 0.5, seed=seed)
        self.size, self.names = size, self.draw.sample(NAMES, size)
        self.ids = [(*sorted(link), self.draw.randint(1, 9)) for link in self.graph.edges]
        self.links = [(self.names[a], self.names[b], weight) for a, b, weight in self.ids]
        self.from_one = [(a + 1, b + 1, weight) for a, b, weight in self.ids]

    def later(self, node):
        return [self.names[other] for other in self.graph[node] if other > node]

    def matrix(self):
        values = np.zeros((self.size, self.size))
        for a, b, weight in self.ids:
            values[a, b] = values[b, a] = weight
        return pd.DataFrame(values, self.names, self.names)


def text(rows, separator, header=None):
    return "".join(separator.join(map(str, row)) + "\n" for row in [*([header] if header else []), *rows])


def pairs(links):
    return [link[:2] for link in links]


def survey(net, separator, header=True, extra=()):
    width = max(len(net.later(node)) for node in net.graph)
    rows = [
        [
            net.names[node],
            *(net.draw.choice(["f", "m"]) for _ in extra),
            *[*net.later(node), *[""] * width][:width],
        ]
        for node in net.graph
    ]
    titles = ["pupil", *extra, *(f"Choice {number + 1}" for number in range(width))]
    return text(rows, separator, titles if header else None), pairs(net.links)


def numbered_survey(net, separator, title="friend_{}"):
    width = max(degree for _, degree in net.graph.degree)
    rows = [
        [node + 1, *[*(other + 1 for other in net.graph[node]), *["NA"] * width][:width]]
        for node in net.graph
    ]
    return text(rows, separator, ["id", *(title.format(number + 1) for number in range(width))]), pairs(
        net.from_one
    )


def cells_with_lists(net, separator, spell, header):
    rows = [(net.names[node], spell(net.later(node))) for node in net.graph if net.later(node)]
    return text(rows, separator, header), pairs(net.links)


def routes(net, separator):
    carriers = [net.draw.randrange(max(2, net.size // 4)) for _ in net.ids]
    rows = [
        (f"Q{chr(65 + carrier)}", 400 + carrier, net.names[a], 1000 + a, net.names[b], 1000 + b, 0, "737")
        for carrier, (a, b, _) in zip(carriers, net.ids, strict=True)
    ]
    return text(rows, separator), pairs(net.links)


def layered(net, separator, header=None, extended=False):
    rows = sorted((at % 3 + 1, *link) for at, link in enumerate(net.from_one))
    rows = [(a, layer, b, layer, weight) for layer, a, b, weight in rows] if extended else rows
    return text(rows, separator, header), net.from_one


def contacts(net, separator, order=None, time_first=False):
    rows = [
        (step // 4, a, b) if time_first else (a, b, step // 2)
        for step, (a, b, _) in enumerate(net.ids + net.draw.choices(net.ids, k=2 * len(net.ids)))
    ]
    return text(sorted(rows, key=order) if order else rows, separator), pairs(net.ids)


def saved_twice(frame, separator, **options):
    return pd.read_csv(StringIO(frame.to_csv())).to_csv(sep=separator, **options)


def filtered_by_r(net, separator, links, header):
    """write.table keeps the numbers of the rows that are left, and puts no name above them."""
    numbers = net.draw.sample(range(1, 3 * len(links)), len(links))
    return text(
        [(f'"{at}"', *link) for at, link in zip(numbers, links, strict=True)], separator, header
    ), links


def upper_triangle(net):
    return net.matrix().where(np.triu(np.ones((net.size, net.size), bool), 1))


def with_margins(net, separator, label):
    frame = net.matrix()
    frame[label] = frame.sum(axis=1)
    frame.loc[label] = frame.sum()
    return frame.to_csv(sep=separator), net.links


def with_inf_diagonal(net, separator):
    values = net.matrix().to_numpy() + np.diag(np.full(net.size, np.inf))
    return text(values, separator), net.from_one


def misspelt(net, separator):
    return net.matrix().rename(columns={net.names[2]: net.names[2] + "e"}).to_csv(sep=separator), net.links


def melted_by_r(net, separator):
    both_ways = net.links + [(b, a, weight) for a, b, weight in net.links]
    rows = [(f"St {a}-x", f"St.{b}.x", weight) for a, b, weight in both_ways]
    return text(rows, separator, ["Var1", "Var2", "value"]), [
        (f"St {a}-x", f"St {b}-x", w) for a, b, w in net.links
    ]


KINDS = {
    "survey": survey,
    "survey without a header": lambda net, mark: survey(net, mark, header=False),
    "survey with other columns": lambda net, mark: survey(net, mark, extra=["sex"]),
    "survey by number": numbered_survey,
    "survey by number, under other titles": lambda net, mark: numbered_survey(net, mark, "V{}"),
    "survey by number, saved by pandas": lambda net, mark: (
        pd.DataFrame([pd.Series(list(net.graph[node])) for node in net.graph]).to_csv(sep=mark),
        pairs(net.ids),
    ),
    "lists of ids after another column": lambda net, mark: (
        text(
            [(node, "fm"[node % 2], "|".join(map(str, net.graph[node]))) for node in net.graph],
            mark,
            ["name", "sex", "team"],
        ),
        pairs(net.ids),
    ),
    "a matrix under its ids": lambda net, mark: (
        text(net.matrix().to_numpy(int), mark, range(100, 100 + net.size)),
        [(a + 100, b + 100, weight) for a, b, weight in net.ids],
    ),
    "a matrix of blanks under its names": lambda net, mark: (
        net.matrix().replace(0, np.nan).to_csv(sep=mark, index=False),
        net.links,
    ),
    "survey with a short header": lambda net, mark: (
        text([(net.names[node], *net.later(node)) for node in net.graph], mark, ["Name", "Friends"]),
        pairs(net.links),
    ),
    "survey saved by pandas": lambda net, mark: (
        pd.DataFrame([pd.Series([net.names[node], *net.later(node)]) for node in net.graph]).to_csv(
            sep=mark, index=False
        ),
        pairs(net.links),
    ),
    **{
        f"lists in cells, with {between!r}": lambda net, mark, between=between: cells_with_lists(
            net, mark, lambda names: f'"{between.join(names)}"', ["Name", "Works with"]
        )
        for between in ("\n", " / ", " and ", " ")
    },
    "lists of ids in cells": lambda net, mark: (
        text([(node, f'"{list(net.graph[node])}"') for node in net.graph], mark, ["node", "adj"]),
        pairs(net.ids),
    ),
    "lists in cells": lambda net, mark: cells_with_lists(net, mark, " | ".join, ["name", "knows"]),
    "quoted lists": lambda net, mark: cells_with_lists(
        net, mark, lambda names: f'"{", ".join(names)}"', ["from", "to"]
    ),
    "Python's lists": lambda net, mark: cells_with_lists(
        net, mark, lambda names: f'"{names}"', ["node", "neighbours"]
    ),
    "pandas' header": lambda net, mark: (pd.DataFrame(net.links).to_csv(sep=mark, index=False), net.links),
    "pandas' header and index": lambda net, mark: (pd.DataFrame(net.links).to_csv(sep=mark), net.links),
    "pandas' header over ids": lambda net, mark: (
        text([(a + 50, b + 50) for a, b, _ in net.ids], mark, [0, 1]),
        [(a + 50, b + 50) for a, b, _ in net.ids],
    ),
    "pandas' header over ids from 1": lambda net, mark: (
        text(pairs(net.from_one), mark, [0, 1]),
        pairs(net.from_one),
    ),
    "pandas' matrix": lambda net, mark: (
        pd.DataFrame(net.matrix().to_numpy(int)).to_csv(sep=mark, index=False),
        net.ids,
    ),
    "a matrix with row numbers alone": lambda net, mark: (
        net.matrix().reset_index(drop=True).to_csv(sep=mark, header=False),
        net.ids,
    ),
    "a matrix with columns from 1": lambda net, mark: (
        text(net.matrix().to_numpy(int), mark, range(1, net.size + 1)),
        net.from_one,
    ),
    "a matrix with ids and names": lambda net, mark: (
        net.matrix().reset_index(names="name").to_csv(sep=mark, index_label="id"),
        net.links,
    ),
    "a crosstab of ids": lambda net, mark: (
        pd.crosstab(*np.transpose(pairs(net.ids)), margins=True).to_csv(sep=mark),
        pairs(net.ids),
    ),
    "a pivot table": lambda net, mark: (
        net.matrix().stack().rename_axis(["a", "b"]).to_frame("w").unstack().to_csv(sep=mark),
        net.links,
    ),
    "a misspelt label out of order": lambda net, mark: (
        net.matrix().iloc[:, ::-1].rename(columns={net.names[2]: "Zz"}).to_csv(sep=mark),
        net.links,
    ),
    "numbered layers before numbered ends": lambda net, mark: (
        text([(w % 2, a, w % 2, b) for a, b, w in net.links], mark, ["layer1", "node1", "layer2", "node2"]),
        pairs(net.links),
    ),
    "unknown header": lambda net, mark: (text(pairs(net.links), mark, ["Geber", "Nehmer"]), pairs(net.links)),
    "line of counts": lambda net, mark: (
        text(pairs(net.from_one), mark, [net.size, len(net.ids)]),
        pairs(net.from_one),
    ),
    "line of counts over names": lambda net, mark: (
        text(pairs(net.links), mark, [net.size, len(net.ids)]),
        pairs(net.links),
    ),
    "a column between the ends": lambda net, mark: (
        text([(a, f"room {w % 2}", b) for a, b, w in net.links], mark, ["wer", "wo", "wen"]),
        pairs(net.links),
    ),
    "routes": routes,
    "row numbers first": lambda net, mark: (
        text([(at, a, b) for at, (a, b, _) in enumerate(net.ids)], mark),
        pairs(net.ids),
    ),
    "ids first": lambda net, mark: (
        text([(at, *link) for at, link in enumerate(net.links)], mark, ["ID", "giver", "taker", "gifts"]),
        net.links,
    ),
    "layers": layered,
    "named layers": lambda net, mark: layered(net, mark, ["layer", "a", "b", "w"]),
    "a layer for each end": lambda net, mark: layered(net, mark, extended=True),
    "Cytoscape's edge table": lambda net, mark: (
        text([(f"{a} (interacts with) {b}", w) for a, b, w in net.links], mark, ["shared name", "weight"]),
        net.links,
    ),
    "Cytoscape's edge table with brackets in names": lambda net, mark: (
        text([("pp", f"{a} (x) y (pp) {b} (x) y") for a, b, _ in net.links], mark, ["interaction", "name"]),
        [(f"{a} (x) y", f"{b} (x) y") for a, b, _ in net.links],
    ),
    "small times": contacts,
    "small times, by link": lambda net, mark: contacts(net, mark, order=tuple),
    "small times, in no order": lambda net, mark: contacts(net, mark, order=lambda _: net.draw.random()),
    "small times first": lambda net, mark: contacts(net, mark, time_first=True),
    "times that count the links": lambda net, mark: (
        text(sorted((*link, at) for at, link in enumerate(pairs(net.links))), mark),
        pairs(net.links),
    ),
    "pandas' index, saved twice": lambda net, mark: (saved_twice(pd.DataFrame(net.ids), mark), net.ids),
    "pandas' index as a column": lambda net, mark: (
        saved_twice(pd.DataFrame(net.links), mark, index=False),
        net.links,
    ),
    "a matrix of ids, saved twice": lambda net, mark: (
        saved_twice(pd.DataFrame(net.matrix().to_numpy(), *[range(1, net.size + 1)] * 2), mark),
        net.from_one,
    ),
    "a sorted index without a header": lambda net, mark: (
        pd.DataFrame(pairs(net.ids)).sort_values(1, ascending=False).to_csv(sep=mark, header=False),
        pairs(net.ids),
    ),
    "a matrix in long form with its index": lambda net, mark: (
        pd.DataFrame(net.matrix().to_numpy()).stack().reset_index().to_csv(sep=mark),
        net.ids,
    ),
    "a triangle under its names": lambda net, mark: (
        upper_triangle(net).to_csv(sep=mark, index=False),
        net.links,
    ),
    "a triangle alone": lambda net, mark: (
        upper_triangle(net).to_csv(sep=mark, index=False, header=False),
        net.from_one,
    ),
    "R's triangle": lambda net, mark: (
        text(
            upper_triangle(net).astype(object).fillna("NA").values,
            mark,
            [f"V{at + 1}" for at in range(net.size)],
        ),
        [(f"V{a}", f"V{b}", weight) for a, b, weight in net.from_one],
    ),
    "R's row names before names": lambda net, mark: filtered_by_r(
        net, mark, net.links, ["from", "to", "weight"]
    ),
    "R's row names before ids": lambda net, mark: filtered_by_r(net, mark, pairs(net.from_one), ["V1", "V2"]),
    "two rows": lambda net, mark: (text(np.transpose(pairs(net.ids)), mark), pairs(net.ids)),
    "three labelled rows": lambda net, mark: (
        text(zip(("from", "to", "weight"), *net.links, strict=True), mark),
        net.links,
    ),
    "margins": lambda net, mark: with_margins(net, mark, "All"),
    "margins by another name": lambda net, mark: with_margins(net, mark, "Yhteensä"),
    "inf on the diagonal": with_inf_diagonal,
    "a misspelt label": misspelt,
    "numbered columns": lambda net, mark: (
        net.matrix().set_axis([f"V{at + 1}" for at in range(net.size)], axis=1).to_csv(sep=mark),
        net.links,
    ),
    "a column of groups": lambda net, mark: (
        pd.concat([pd.Series("north", net.names, name="side"), net.matrix()], axis=1).to_csv(sep=mark),
        net.links,
    ),
    "a column of numbered groups": lambda net, mark: (
        net.matrix().assign(faction=2).to_csv(sep=mark),
        net.links,
    ),
    "R's dots": melted_by_r,
    "saved again": lambda net, mark: (
        text([[f'"{mark.join(map(str, link))}"'] for link in net.links], ""),
        net.links,
    ),
}
NOTATIONS = {
    "tuples": lambda net: ("\n".join(map(str, net.links)), net.links),
    "a list of tuples": lambda net: (str(pairs(net.ids)), pairs(net.ids)),
    "a list of lists": lambda net: (str(list(map(list, net.links))), net.links),
    "tuples with data": lambda net: (str([(a, b, {"weight": w}) for a, b, w in net.links]), net.links),
    "a printed array": lambda net: (str(np.array(net.ids)), net.ids),
    "colons": lambda net: (
        text([(f"{net.names[node]}:", *net.later(node)) for node in net.graph], " "),
        pairs(net.links),
    ),
    "colons and brackets": lambda net: (
        text([(node, list(net.graph[node])) for node in net.graph], ": "),
        pairs(net.ids),
    ),
    "arrows": lambda net: (text(pairs(net.ids), " -- "), pairs(net.ids)),
    "dashes": lambda net: (
        text([(f"St {a}", f"St {b}") for a, b, _ in net.links], " – "),
        [(f"St {a}", f"St {b}") for a, b, _ in net.links],
    ),
    "pandas' printout": lambda net: (
        pd.DataFrame(net.links, columns=["from", "to", "weight"]).to_string(),
        net.links,
    ),
    "networkx's data": lambda net: (text([(a, b, {"weight": w}) for a, b, w in net.ids], " "), net.ids),
    "NumPy's text": lambda net: (saved(lambda out: np.savetxt(out, net.ids)), net.ids),
    "k × 3": lambda net: (saved(lambda out: np.save(out, np.array(net.ids, float))), net.ids),
    "3 × k": lambda net: (saved(lambda out: np.save(out, np.transpose(net.ids))), net.ids),
    "2 × k": lambda net: (saved(lambda out: np.save(out, np.transpose(pairs(net.ids)))), pairs(net.ids)),
}
ORDINARY = {
    "ids": lambda net, mark: (text(pairs(net.ids), mark), pairs(net.ids)),
    "ids and weights": lambda net, mark: (text(net.ids, mark), net.ids),
    "shuffled": lambda net, mark: (text(net.draw.sample(net.from_one, len(net.ids)), mark), net.from_one),
    "by weight": lambda net, mark: (text(sorted(net.from_one, key=lambda link: link[2]), mark), net.from_one),
    "names": lambda net, mark: (text(pairs(net.links), mark), pairs(net.links)),
    "Unix times": lambda net, mark: (
        text([(*link, 1_600_000_000 + at) for at, link in enumerate(net.ids)], mark),
        net.ids,
    ),
    "R's columns": lambda net, mark: (
        text([(at, *link) for at, link in enumerate(net.links, 1)], mark, ['""', "V1", "V2", "V3"]),
        net.links,
    ),
    "both ways, with loops": lambda net, mark: (
        text(sorted([*pairs(net.from_one), *((b, a) for a, b, _ in net.from_one), (2, 2), (3, 3)]), mark),
        pairs(net.from_one),
    ),
    "a tree under a short header": lambda net, mark: (
        text([(node, node // 2, node % 4 + 1) for node in range(2, net.size + 1)], mark, ["from", "to"]),
        [(node, node // 2, node % 4 + 1) for node in range(2, net.size + 1)],
    ),
    "roles": lambda net, mark: (text(pairs(net.from_one), mark, ["winner", "loser"]), pairs(net.from_one)),
    "a winner": lambda net, mark: (
        text([(a, b, max(a, b)) for a, b, _ in net.links], mark, ["home", "away", "won"]),
        pairs(net.links),
    ),
    "surnames first": lambda net, mark: (
        text([(f'"{a}, J."', f'"{b}, J."') for a, b, _ in net.links], mark),
        [(f"{a}, J.", f"{b}, J.") for a, b, _ in net.links],
    ),
    "a matrix in long form": lambda net, mark: (
        pd.DataFrame(net.matrix().to_numpy()).stack().reset_index().to_csv(sep=mark, index=False),
        net.ids,
    ),
    "names with a bar": lambda net, mark: (
        text([(f'"{a}|0"', f'"{b}|0"') for a, b, _ in net.links], mark, ["source", "target"]),
        [(f"{a}|0", f"{b}|0") for a, b, _ in net.links],
    ),
    "a matrix": lambda net, mark: (net.matrix().to_csv(sep=mark), net.links),
}
CASES = [(7, ","), (12, "\t"), (30, ";"), (80, ",")]


def answers(content, **options):
    """The network, or those that the answers to the questions lead to."""
    try:
        return [read(content, **options)]
    except Ambiguous as question:
        return [
            each
            for answer in question.choices
            for each in attempt(content, **options, **{question.option: answer})
        ]


def attempt(content, **options):
    try:
        return answers(content, **options)
    except nl.InputError:
        return []


def is_planted(network, net, links):
    expected = undirected([(str(a), str(b), *weight) for a, b, *weight in links])
    return (network.node_count, network.directed, weights(network)) == (net.size, False, expected)


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_gives_its_network_or_a_question_that_leads_to_it(kind):
    for seed, (size, separator) in enumerate(CASES):
        net = Planted(size, seed)
        content, links = KINDS[kind](net, separator)
        assert any(is_planted(network, net, links) for network in answers(content)), content


@pytest.mark.parametrize("kind", NOTATIONS)
def test_other_notations_open_without_a_question(kind):
    for net in (Planted(7, 0), Planted(70, 1)):
        content, links = NOTATIONS[kind](net)
        assert is_planted(read(content), net, links), content


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_tables_open_without_a_question(kind):
    for seed, (size, separator) in enumerate([*CASES, (9, " "), (25, " ")]):
        net = Planted(size, seed)
        content, links = ORDINARY[kind](net, separator)
        assert is_planted(read(content), net, links), content


SPARSE = list(nx.barabasi_albert_graph(10_000, 2, seed=0).edges)
LARGE = {
    "row numbers first": lambda: text([(at, *link) for at, link in enumerate(SPARSE)], " "),
    "layers": lambda: text(sorted((at % 4, *link, 1) for at, link in enumerate(SPARSE)), " "),
    "a column between the ends": lambda: text([(f"n{a}", b % 9, f"n{b}") for a, b in SPARSE], ",", "xyz"),
    "lists in cells": lambda: text(
        [
            (f"n{b}", ";".join(f"n{a}" for a in others))
            for b, others in nx.to_dict_of_lists(nx.Graph(SPARSE)).items()
        ],
        ",",
        ["name", "cites"],
    ),
    "networkx's data": lambda: text([(*link, {"weight": 2}) for link in SPARSE], " "),
}


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_sparse_table_is_judged_as_a_small_one_is(kind):
    assert (10_000, len(SPARSE)) in [(each.node_count, each.link_count) for each in answers(LARGE[kind]())]


def test_pandas_header_above_sorted_ids_is_a_question_if_nodes_0_and_1_are_far_apart():
    links = sorted(map(sorted, nx.gnm_random_graph(300, 900, seed=0).edges))
    assert [network.link_count for network in answers(text(links, ",", [0, 1]))] == [900, 901]
    random.Random(0).shuffle(links)
    assert read(text(links, ",", [0, 1])).link_count == 900


def test_pandas_header_does_not_make_a_network_directed():
    network = read(text(sorted((b, a) for a, b in nx.karate_club_graph().edges), ",", [0, 1]))
    assert (network.link_count, network.directed) == (78, False)


def test_a_first_link_from_0_to_1_that_fits_is_kept_with_a_note():
    found = receipt(text(nx.karate_club_graph().edges, ","))
    assert found.network.link_count == 78 and "may be pandas' header" in found.account.notes[0]


def test_ratings_of_links_that_recur_are_added_with_a_note():
    net = Planted(30, 0)
    found = receipt(text([(*link, net.draw.randint(1, 5)) for link in pairs(net.links) * 2], ","))
    assert found.network.weighted and "if they are times" in found.account.notes[0]


def test_times_show_when_links_recur_far_apart():
    draw = np.random.default_rng(0)
    ends = draw.integers(1, 5000, (60_000, 2))
    rows = pd.DataFrame(np.column_stack([np.vstack([ends, ends]), draw.integers(1, 365, 120_000)]))
    with pytest.raises(Ambiguous, match="spread evenly"):
        read(rows.to_csv(index=False, header=False))


def test_two_kinds_of_equal_size_are_a_question_unless_they_look_like_random_pairs():
    rows = np.argwhere(np.random.default_rng(0).random((40, 40)) < 0.2).tolist()
    assert [network.node_count for network in answers(text(rows, ","))] == [80, 40]
    drawn = receipt(text(rows + rows[5:9], ","))
    assert drawn.network.node_count == 40 and "set modes to two" in drawn.account.notes[0]


def test_a_directed_network_with_loops_is_of_one_kind_if_its_links_close_triangles():
    rows = [(node, (node + step) % 40) for node in range(40) for step in (1, 2, 3, 4)]
    found = receipt(text([(7, 7), *rows, (9, 9)], ","))
    assert (found.network.node_count, found.account.notes) == (40, [])


VISITS = [(1, 1), (1, 2), (2, 1), (2, 3), (3, 3), (3, 2), (4, 1), (5, 2), (6, 3)]


@pytest.mark.parametrize("header", [["Blüte", "Biene"], ["source", "target"], None])
def test_ends_that_are_numbered_separately_are_a_question(header):
    content = text(VISITS, ",", header)
    with pytest.raises(Ambiguous) as asked:
        read(content)
    outcomes = asked.value.outcomes
    assert asked.value.option == "modes"
    assert (outcomes["two"].nodes, outcomes["two"].links, outcomes["one"].nodes) == (9, 9, 6)
    assert read(content, modes="two").link_count == 9


@pytest.mark.parametrize(
    "content",
    [text(VISITS, ",", ["host", "parasite"]), text([(*pair, 4, 978300760) for pair in VISITS], "::")],
)
def test_known_kinds_of_node_stay_apart(content):
    assert (read(content).node_count, read(content, modes="one").node_count) == (9, 6)


@pytest.mark.parametrize(("side", "which"), [("author", 0), ("second", 1)])
def test_a_projection_is_networkxs(side, which):
    rows = [(f"a{a}", f"p{b}") for a, b in nx.bipartite.random_graph(12, 9, 0.3, seed=1).edges]
    found = receipt(text(rows, ",", ["author", "paper"]), projection=side)
    expected = nx.bipartite.weighted_projected_graph(nx.Graph(rows), {row[which] for row in rows})
    assert weights(found.network) == undirected(expected.edges(data="weight"))
    assert set(found.network.names) == set(expected) and found.account.modes == ("author", "paper")


def test_a_bipartite_network_has_a_projection_whichever_way_round_its_links_are():
    assert weights(read("a x\nx b\ny b\nc y\n", projection="first")) == undirected(["ab", "bc"])


def test_only_two_modes_have_a_projection():
    with pytest.raises(nl.io.ReadingError) as refusal:
        read("a b\nb c\nc a\n", projection="first")
    assert refusal.value.advice[0].options == ("modes",)


def test_a_question_shows_what_each_answer_gives():
    with pytest.raises(Ambiguous) as asked:
        read("a b 2\nb c -3\n")
    dropped, absolute = (asked.value.outcomes[answer] for answer in ("drop", "absolute"))
    assert (dropped.links, absolute.links, absolute.examples) == (1, 2, ("a – b (2)", "b – c (3)"))
    assert "<negative: drop> (leave those links out; 3 nodes, 1 link" in asked.value.worded("<{}: {}>".format)


def test_a_directed_matrix_with_a_misspelt_label_is_a_question():
    content = ",Ash,Oak,Elm,Yev\nAsh,0,1,0,0\nOak,1,0,1,0\nElm,0,0,0,1\nYew,1,0,0,0\n"
    assert [network.node_count for network in answers(content)] == [4, 5]


def test_pandas_default_save_of_a_hub_named_0_is_no_matrix():
    assert read(pd.DataFrame(nx.wheel_graph(6).edges).to_csv()).link_count == 10


def test_a_tall_crosstab_of_ids_is_two_modes():
    network = read(pd.crosstab(np.arange(1, 31), np.arange(30) % 6 + 1).to_csv())
    assert (network.node_count, network.link_count) == (36, 30)


def test_a_node_named_all_is_no_margin():
    assert read(",A,B,All\nA,0,1,1\nB,1,0,0\nAll,1,0,0\n").node_count == 3


def test_an_empty_margin_is_no_column_of_a_matrix():
    graph = nx.circulant_graph(9, [2])
    network = read(text([("", *row) for row in nx.to_numpy_array(graph, dtype=int)], ","))
    assert (network.node_count, network.link_count, network.directed) == (9, 9, False)


def test_a_name_that_was_split_is_not_taken_for_a_link_after_a_row_name():
    with pytest.raises(nl.InputError, match="need quotes"):
        read("from to\n7 Ann Lee\n3 Bob Ng\n9 Cy Roth\n4 Dan Moss\n")
