import warnings

import pytest

import netloupe as nl
from tests.io.files import read, receipt, upload

NAMES = {
    "cp1250": ["Dvořák Jiří", "Šťastná Růžena", "Němec Tomáš", "Černý Ondřej"],
    "cp1251": ["Иванов Пётр", "Смирнова Ольга", "Кузнецов Юрий", "Попова Анна"],
    "cp1252": ["François Lefèvre", "Jürgen Müller", "José Núñez", "Hélène Côté"],
    "cp1253": ["Γιώργος Παππάς", "Ελένη Νικολάου", "Δημήτρης Βλάχος", "Μαρία Ιωάννου"],
    "cp1254": ["Ayşe Yılmaz", "Çağrı Doğan", "İsmail Şahin", "Gökhan Aydın"],
}
GREEK_TABLE = "id,name\n" + "".join(f"n{at},{name}\n" for at, name in enumerate(NAMES["cp1253"]))
PATH = "n0 n1\nn1 n2\nn2 n3\n"


def ring(names):
    return "from,to\n" + "".join(f"{a},{b}\n" for a, b in zip(names, [*names[1:], names[0]], strict=True))


@pytest.mark.parametrize("code_page", NAMES)
def test_a_code_page_is_guessed_and_shown_with_a_name(code_page):
    with pytest.warns(nl.io.EncodingGuessed, match="option encoding") as caught:
        network = read(ring(NAMES[code_page]).encode(code_page))
    assert list(network.names) == NAMES[code_page]
    assert caught[0].message.guess.example in NAMES[code_page] and caught[0].filename.endswith("files.py")


def test_the_example_is_a_name_that_a_wrong_guess_would_garble():
    names = ["Zürich", "Genève", "Málaga", "Århus", "Besançon"]
    for others in ([], [f"Köln {number}" for number in range(600)]):
        (guess,) = receipt(ring([*others, *names]).encode("cp1252")).account.guesses
        assert guess.example.encode(guess.encoding).decode("cp1252") in ("Genève", "Århus")


def test_what_is_stated_is_no_guess():
    declared = (
        '<?xml version="1.0" encoding="ISO-8859-13"?><gexf><graph><node id="Šiauliai ų"/></graph></gexf>'
    )
    with warnings.catch_warnings(action="error"):
        assert list(read(declared.encode("iso-8859-13")).names) == ["Šiauliai ų"]
        assert "ā" in read("ā,b".encode("cp1257"), encoding="cp1257").names
        assert "é" in read("é,b").names


def test_a_node_table_has_a_code_page_of_its_own():
    tables = [upload(GREEK_TABLE.encode("cp1253"), "greek.csv"), upload("id,town\nn1,Malmö\n")]
    (guess,) = receipt(PATH, node_table=tables).account.guesses
    assert (guess.file, guess.option, guess.example) == ("greek.csv", "node_encoding", "Γιώργος Παππάς")
    other = receipt(PATH, node_table=tables, node_encoding="cp1251")
    assert other.network.names[0] == NAMES["cp1253"][0].encode("cp1253").decode("cp1251")
    assert other.network.attributes["town"][1] == "Malmö" and not other.account.guesses


def test_a_second_node_table_adds_to_the_first():
    first, second = (
        upload("id,team,age\nn0,red,30\nn1,blue,40\n"),
        upload("id,team,town\nn1,green,Bern\nn2,red,Chur\n"),
    )
    in_turn = nl.io.with_node_table(nl.io.with_node_table(read(PATH), first), second)
    for network in (read(PATH, node_table=[first, second]), in_turn):
        assert network.attributes["team"].tolist() == ["red", "green", "red", None]
        assert network.attributes["town"].tolist() == [None, "Bern", "Chur", None]
        assert network.attributes["age"][:2].tolist() == [30, 40]
