"""Cells that hold more than a name, and names that only look as if they did."""

import random

import pytest

import netloupe as nl
from netloupe.io import Ambiguous
from tests.io.files import read, receipt, undirected, weights
from tests.io.test_inference import Planted, pairs

NETS = [Planted(12, 1), Planted(90, 2)]


def lines(form, links, header=""):
    return header + "".join(form.format(*link, row=row) + "\n" for row, link in enumerate(links, 1))


@pytest.mark.parametrize("net", NETS)
@pytest.mark.parametrize(
    ("form", "header"),
    [
        ("{0}-{1},{2}", ""),
        ("{0}|{1},{2}", "pair,count\n"),
        ("{0} / {1}\t{2}", ""),
        ("{0} and {1};{2}", ""),
        ("\"('{0}', '{1}')\",{2}", ",0\n"),
        ("{2:7} {0},{1}", ""),
        ("{2:7} {0}\t{1}", ""),
        ("{0},{1}: {2}", ""),
        ("{0} {1}: {2}", ""),
        ("('{0}', '{1}'): {2}", ""),
        ("{0} -- {1} weight={2}", ""),
        ("{0} -- {1} (weight: {2})", ""),
    ],
)
def test_a_weight_comes_with_the_ends(net, form, header):
    assert weights(read(lines(form, net.links, header))) == undirected(net.links)


@pytest.mark.parametrize("net", NETS)
@pytest.mark.parametrize(
    "form",
    [
        "{0}-{1}",
        "{0} {1};",
        "from: {0}, to: {1}",
        "source={0} target={1}",
        "edge {0} -- {1}",
        "- {0} -- {1}",
        "{row}. {0} -- {1}",
        "{row} {0},{1}",
        "{0},{1} year=199{2}",
    ],
)
def test_bullets_row_numbers_and_years_are_no_weights(net, form):
    assert weights(read(lines(form, net.links))) == undirected(pairs(net.links))


def test_arrows_keep_their_direction():
    content = lines("edge {0} -> {1}", NETS[0].from_one)
    assert set(weights(read(content))) == {(str(a), str(b)) for a, b, _ in NETS[0].from_one}


def test_the_receipt_tells_of_the_split_and_it_can_be_undone():
    content = lines("{0}-{1},{2}", NETS[0].links)
    assert "are split" in receipt(content).account.notes[0]
    assert "{}-{}".format(*NETS[0].links[0]) in read(content, layout="links").names


@pytest.mark.parametrize(
    ("form", "links"),
    [
        ("{0} {1},{2}", NETS[1].links),
        ("{0}_{1},{2}", NETS[1].links),
        ("{0},@{1},{2}", NETS[1].links),
        ("{0} {1}: {2}", NETS[1].from_one),
        ("{0}-{1},{2}", NETS[1].from_one),
    ],
)
def test_cells_that_could_be_full_names_or_codes_are_a_question(form, links):
    content = lines(form, links)
    with pytest.raises(Ambiguous, match="share no names") as asked:
        read(content)
    assert list(asked.value.choices) == ["joined", "links"]
    named = [(str(a), str(b), weight) for a, b, weight in links]
    assert weights(read(content, layout="joined")) == undirected(named)


def test_a_name_that_holds_the_joiner_is_refused_with_its_line():
    content = lines("{0}-{1},{2}", NETS[0].links) + "Jean-Luc-Ann,2\n"
    with pytest.raises(nl.InputError, match="'Jean-Luc-Ann' on line 21"):
        read(content)


@pytest.mark.parametrize(
    ("form", "ends"),
    [
        ("Room {0},Room {1}", ("Room {0}", "Room {1}")),
        ("{0} Ave,{1} Ave", ("{0} Ave", "{1} Ave")),
        ("user {0},item {1}", ("user {0}", "item {1}")),
        ("user:{0},item:{1}", ("user:{0}", "item:{1}")),
        ("<{0}>,<{1}>", ("<{0}>", "<{1}>")),
        ("{0},{1},{0}-{1}", ("{0}", "{1}")),
        ("{0},{1},{3}", ("{0}", "{1}")),
    ],
)
def test_ordinary_names_and_labels_stay_whole(form, ends):
    draw, kinds = random.Random(0), ["staff-pupil", "pupil-parent", "parent-staff"]
    links = [(*link, draw.choice(kinds)) for link in NETS[1].from_one]
    expected = [tuple(end.format(*link) for end in ends) for link in links]
    assert weights(read(lines(form, links))) == undirected(expected)
