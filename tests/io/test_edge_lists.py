import bz2
import gzip
import lzma

import numpy as np
import pytest

import netloupe as nl
from netloupe.io import Ambiguous
from tests.io.files import LINKS, read, receipt, table, undirected, upload, weights, workbook


def comma(weight):
    return str(weight).replace(".", ",")


def quoted(name):
    return f'"{name}"'


CLEAN = table()
SAME_NETWORK = {
    "no header": table(header=None),
    "tabs": table("\t"),
    "bars": table("|"),
    "spaces and quotes": table(" ", name=quoted),
    "space after comma": table(", "),
    "all quoted": table(name=quoted, number=quoted),
    "space after quote": table(" , ", name=quoted),
    "decimal commas": table(";", number=comma),
    "decimal commas, no header": table(";", None, comma),
    "quoted decimal commas": table(number=lambda weight: quoted(comma(weight))),
    "thousands": table(number=lambda weight: quoted(f"{weight:,}")),
    "thousands in spaces": table(";", number=lambda weight: comma(f"{weight:_}").replace("_", "\xa0")),
    "exponents": table(number="{:E}".format),
    "capitals": table(header=("SOURCE ", "Target", "Weight (kg)")),
    "other names": table(header=("Giver", "Taker", "Gifts")),
    "commented header": "# Friends\n#" + CLEAN,
    "title": "Table S1. Who, and how much\n\n" + CLEAN,
    "title without header": "Friendships\n\n" + table(header=None),
    "title above other names": "Exported:,2024\nBy:,Ann\n\n" + table(header=("Giver", "Taker", "Gifts")),
    "separator line": "sep=;\n" + table(";"),
    "units": CLEAN.replace("weight\n", "weight\n,,kg\n"),
    "empty rows": "\n" + CLEAN.replace("7.0\n", "7.0\n,,\n  \n").replace("1.5\n", "1.5\n\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "starts in the second column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "total and footnote": CLEAN + "Total,,1217.75\n\nSource: a survey,,\n",
    "joined files": CLEAN.replace("3.0\n", "3.0\nsource,target,weight\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "reversed columns": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "pandas index": "".join(f"{row or ''},{line}\n" for row, line in enumerate(CLEAN.splitlines())),
    "R row names": "".join(
        f'"{row}",' * bool(row) + f"{line}\n" for row, line in enumerate(CLEAN.splitlines())
    ),
    "Gephi": "Id,Source,Target,Type,Weight\n"
    + "".join(f"{row},{a},{b},Undirected,{w}\n" for row, (a, b, w) in enumerate(LINKS)),
    "both ways": CLEAN + "".join(f"{b},{a},{w}\n" for a, b, w in LINKS),
    "decomposed accent": CLEAN.replace("Ann,Zoë", "Ann,Zoe\u0308"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")},
    **{module.__name__: module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma)},
}


@pytest.mark.parametrize("content", SAME_NETWORK.values(), ids=SAME_NETWORK)
def test_a_file_as_people_save_it_reads_like_the_clean_one(content):
    network = receipt(content).network
    assert (weights(network), network.node_count) == (undirected(LINKS), 5)


def test_a_workbook_reads_like_text():
    content = workbook(
        About=[["Notes"]],
        Data=[["Friends"], [], [None, "From", "To", "Weight"], *([None, *link] for link in LINKS)],
    )
    assert weights(read(content, "book.xlsx")) == undirected(LINKS)
    assert list(read(workbook(Data=[[1, 20], [20, "007"]])).names) == ["1", "007", "20"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("007,7\nNA,nan\n1.0,1\n1e3,TRUE\n", ["007", "7", "NA", "nan", "1.0", "1", "1e3", "TRUE"]),
        ("C# F#\nF# 5%\n", ["C#", "F#", "5%"]),
        ("900 5\n5 10\n", ["5", "10", "900"]),
        ('"Lee, Ann",Bob\nBob,"Say ""hi""\nthere"\n', ["Lee, Ann", "Bob", 'Say "hi"\nthere']),
        ('"Red" Ray\t12" LP\nBob\t12" LP\n', ['"Red" Ray', '12" LP', "Bob"]),
        ("Lee, Ann;Ray, Bob\nRay, Bob;Cy, D\n", ["Lee, Ann", "Ray, Bob", "Cy, D"]),
        ("userId,movieId\n1,1\n2,1\n", ["userId 1", "userId 2", "movieId 1"]),
        ("1,2.0\n2,3.0\n3,1.0\n", ["1", "2", "3"]),
        ("n1 n2\nn3 n4\nn4 n5\n", ["n1", "n2", "n3", "n4", "n5"]),
        ("the of\nfrom to\nto the\n", ["the", "of", "from", "to"]),
        ("gene1,gene2\nTP53,MDM2\n", ["TP53", "MDM2"]),
        ("Actor,Movie\nAnn,Up\nBob,Up\n", ["Ann", "Up", "Bob"]),
        ("1.1 1.2\n1.2 1.10\n1.10 1.1\n", ["1.1", "1.2", "1.10"]),
        ("source,target\na,b\nc,\n", ["a", "b", "c"]),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", ["(0, 0)", "(0, 1)", "(1, 1)"]),
        ("source,target\n(a),(b)\n(b),(c)\nTotal,5\n", ["(a)", "(b)", "(c)", "Total", "5"]),
        ('a,"The \\"B\\", too"\na,c\n', ["a", 'The "B", too', "c"]),
        ("Ann -> Bob\nBob -> Cy\n", ["Ann", "Bob", "Cy"]),
        ("carrier,hop,stop\nXY,a,b\nXY,b,c\nZZ,c,d\nZZ,d,e\n", ["a", "b", "c", "d", "e"]),
    ],
)
def test_ids_are_names_and_stay_as_typed(content, names):
    assert list(read(content).names) == names


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a b {'weight': 2.5, 'colour': 'red'} \nb c {}\n", [2.5, 1]),
        ("a b {}\nb c {}\n", None),
        ("1 2 0,5\n2 3 1,25\n", [0.5, 1.25]),
        ("1 2\t3\n2 3\t4\n", [3, 4]),
        ("1 2 1082040961\n2 3 1082155839\n", None),
        ("1 2 5 1082040961\n2 3 6 1082155839\n", [5, 6]),
        ("% sym unweighted\n1 2 1 50\n2 3 1 60\n2 3 1 70\n", None),
        ("source,target,year\na,b,3\nb,c,4\n", None),
        ("source,target,edge_id\na,b,3\nb,c,4\n", None),
        ("source,target,km,hours\na,b,3,5\nb,c,4,6\n", None),
        ("source,target\na,b,3\nb,c,4\n", [3, 4]),
        ("protein1 protein2 fusion combined_score\na b 0 700\nb c 5 900\n", [700, 900]),
        ("a,b,1\nb,c,1\n", None),
        ("a,b,0\nb,c,0\n", None),
        ('from,to,value\na,b,"$1,200.50"\nb,c,$5\n', [1200.5, 5]),
        ("from;to;share\na;b;12,5 %\nb;c;50%\n", [0.125, 0.5]),
        ("".join(f"{20 * step} {step % 3 + 1} {(step + 1) % 3 + 1}\n" for step in range(12)), None),
        ("a\tb\t2\nb\tc\t3\t#tag\t#more\n", [2, 3]),
    ],
)
def test_the_weight_is_the_column_that_means_it(content, expected):
    network = read(content)
    assert network.node_count == 3
    assert (list(weights(network).values()) if network.weighted else None) == expected


@pytest.mark.parametrize(
    ("content", "directed", "expected"),
    [
        ("a b 1\nc b 2\n", False, {"ab": 1, "bc": 2}),
        ("a b 3\nb a 3\n", False, {"ab": 3}),
        ("a b 3\nb a 4\n", True, {"ab": 3, "ba": 4}),
        ("a b\nb a\nb c\n", True, {"ab": 1, "ba": 1, "bc": 1}),
        ("a b\na b\nb a\na a\n", False, {"ab": 1}),
        ("# Directed graph\na b\n", True, {"ab": 1}),
        ("# Directed graph\na b\n# a c\nb c\n", True, {"ab": 1, "bc": 1}),
        ("My own copy\n# Directed graph\n# From To\n1 2\n", True, {"12": 1}),
        ("% sym posweighted\na b 1\nb a 2\n", False, {"ab": 3}),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", True, {"ab": 1, "bc": 1, "cb": 1}),
    ],
)
def test_direction_is_stated_or_follows_the_rule(content, directed, expected):
    network = read(content)
    assert network.directed == directed
    assert {"".join(pair): weight for pair, weight in weights(network).items()} == expected


@pytest.mark.parametrize(("rule", "weight"), {"sum": 12, "mean": 4, "max": 7, "first": 2, "count": 3}.items())
def test_repeats_merge_by_the_rule(rule, weight):
    network = read("a b 2\nb a 7\na b 3\nb c 1\n", repeated=rule, directed=False)
    assert weights(network) == {("a", "b"): weight, ("b", "c"): 1}


@pytest.mark.parametrize(
    ("content", "option", "answers"),
    [
        ("a b 2\nb c -3\n", "negative", {"drop": [2], "absolute": [2, 3], "unweighted": [1, 1]}),
        ("a,b,n/a\nb,c,3\nc,d,4\n", "missing", {"one": [1, 3, 4], "drop": [3, 4]}),
        ("a b\nb c 3\nc d\n", "missing", {"one": [1, 3, 1], "drop": [3]}),
        ("a\tb\t1,234\nb\tc\t5\n", "decimal", {"point": [1234, 5], "comma": [1.234, 5]}),
        ("a;b;1.200\nb;c;35\n", "decimal", {"point": [1.2, 35], "comma": [1200, 35]}),
    ],
)
def test_a_doubtful_weight_is_a_question_that_names_its_option(content, option, answers):
    with pytest.raises(Ambiguous, match=f"(?s)file.csv: .*{option}=") as question:
        read(content)
    assert list(question.value.choices) == list(answers)
    for answer, expected in answers.items():
        assert list(weights(read(content, **{option: answer})).values()) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff \n", "is empty"),
        ("# nothing\n", "only comments"),
        ("source,target\n", "no rows below"),
        ("date,reading\n2024-01-01,3\n2024-01-02,5\n", "holds values"),
        ("apples\npears\nplums\n", "one field"),
        (
            "Dear Ann, thanks for the data.\nIt looks fine to me\nand I will write again soon.\n",
            "more words than a link",
        ),
        ("This is not a network.\n", "running text"),
        ("It was late, and we had not eaten.\nThe door was shut, so we went home.\n", "running text"),
        ("length,width,kind\n5.1,3.5,a\n4.9,3.1,a\n", "holds values"),
        ("name,age,city\nAnn,31,Oslo\nBob,42,Rome\n", "one row per 'name'"),
        ("source,target,weight\nLee, Ann,Bob,1\nBob,Cy,2\n", "Line 2 has 4 fields"),
        ("Ann Bob\nBob Cy\nCy Dan Lee\n", "Line 3 has 3 fields"),
        ("Ann Lee Bob Ray\nBob Ray Cy Fox\nCy Fox Di Orr\n", "need quotes"),
        ('a,b\n"c,d\ne,f\n', "Line 2 opens a quote"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("<!DOCTYPE html><html>Not found</html>", "web page"),
        (b"\x80\x04\x95abc", "pickle"),
    ],
)
def test_a_file_that_is_no_network_is_refused_with_the_cause(content, cause):
    with pytest.raises(nl.InputError, match=cause):
        read(content)


def test_every_reading_can_be_overridden():
    content = "skip me\nx:y:z:w\n#a:b:2:5\nb:c:3:6\n"
    options = {"separator": ":", "first_line": 2, "header": True, "comments": False, "directed": True}
    network = read(content, source_column="Y", target_column=1, weight="w", **options)
    assert weights(network) == {("b", "#a"): 5, ("c", "b"): 6}
    assert not read(CLEAN, weight="none").weighted
    assert read("source,target\na,b\n", header=False).link_count == 2
    assert "ń" in read("a,ń\n".encode("cp1250"), encoding="cp1250").names
    for wrong in (
        {"weight": "mass"},
        {"repeated": "add"},
        {"colour": 1},
        {"encoding": "x"},
        {"directed": "no"},
    ):
        with pytest.raises(nl.InputError):
            read(CLEAN, **wrong)


def test_konect_numbers_its_two_modes_separately():
    network = read("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 1\n")
    assert list(network.names) == ["row 1", "row 2", "column 1", "column 2"]
    assert network.link_count == 3


def test_sif_and_adjacency_lists():
    sif = read("a pp b c\nb pd c\nd\n", "net.sif")
    assert (list(sif.names), sif.link_count) == (["a", "b", "c", "d"], 3)
    assert weights(read("a\tpp\tb\nb\tpp\tc\nc\tpp\td\n")) == undirected(["ab", "bc", "cd"])
    assert weights(read("0 1 2 3\n1 2\n2 3\n3\n")) == undirected(["01", "02", "03", "12", "23"])


def test_the_receipt_accounts_for_every_line():
    found = receipt("Title\n# note\nsource,target,kind,weight\na,b,x,1\na,b,x,2\nc,c,x,1\n,b,x,1\nd,A,x,1\n")
    summary = found.to_dict()
    skipped = {reason: lines["lines"] for reason, lines in summary["skipped"].items()}
    assert skipped == {"above the table": [1], "comments": [2], "no source or no target": [7]}
    assert [summary[key] for key in ("rows_read", "repeats", "loops", "edges", "components")] == [
        4,
        1,
        1,
        2,
        3,
    ]
    assert [column["role"] for column in summary["columns"]] == ["source", "target", "ignored", "weight"]
    assert list(found.preview().index) == [4, 5, 6, 8]
    facts = dict(found.facts())
    assert facts["Left out of Zoom, Flow and Replicas"] == "weights and 3 nodes outside the largest component"
    assert "'a' and 'A'" in facts["Note"]


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("2024-01-31", "2024-02-03T00:00:00Z", {}),
        ("31/01/2024", "03/02/2024", {}),
        ("1/31/2024", "2/3/2024", {}),
        ("31.01.2024", "3.2.2024", {}),
        ("31 Jan 2024", "3 Feb 2024", {}),
        ("2024/01/31", "03/02/2024", {"dates": "day-first"}),
    ],
)
def test_links_with_dates(first, second, options):
    timed = nl.io.read_timed_links(
        upload(f"Date,From,To\n{first},a,b\n{first},c,c\n{second},a,b\n"), **options
    )
    assert timed.times.astype("datetime64[D]").astype(str).tolist() == ["2024-01-31", "2024-02-03"]
    assert timed.to_frame().source.tolist() == ["a", "a"]
    assert timed.network.link_count == 1


def test_times_that_are_numbers_doubtful_or_wrong():
    timed = nl.io.read_timed_links(upload("a b 5\nb c 7\n"), time=3)
    assert (timed.times.tolist(), timed.weights) == ([5, 7], None)
    with pytest.raises(Ambiguous, match="dates="):
        nl.io.read_timed_links(upload("a,b,01/02/2024\nb,c,03/04/2024\n"))
    with pytest.raises(nl.InputError, match="line 3, 'soon'"):
        nl.io.read_timed_links(upload("from,to,time\na,b,2024-01-02\nb,c,soon\n"))


@pytest.mark.parametrize("stamp", ["1709294400", "1709294400000", "1709294400000000000", "2024030112"])
def test_unix_times_and_dates_without_marks_are_dates(stamp):
    timed = nl.io.read_timed_links(upload(f"from,to,time\na,b,{stamp}\n"))
    assert timed.times[0] == np.datetime64("2024-03-01T12:00")


def test_both_kinds_of_apostrophe_spell_one_name():
    assert list(read("from,to\nD'Arcy,Ann\nAnn,Bob\nBob,D’Arcy\n").names) == ["D'Arcy", "Ann", "Bob"]


@pytest.mark.parametrize("spelling", ["{}.0", "{:.1E}"])
def test_ids_that_one_column_has_as_floats_are_the_same_nodes(spelling):
    rows = "".join(f"{node},{spelling.format(node % 12 + 1)}\n" for node in range(1, 13))
    assert list(read("from,to\n" + rows).names) == [str(node) for node in range(1, 13)]


def test_a_node_table_may_have_its_ids_as_floats():
    nodes = nl.io.Upload("nodes.csv", b"id,age\n1.0,31\n2.0,42\n")
    assert read("1,2\n", node_table=nodes).attributes["age"].tolist() == [31, 42]


def test_na_is_a_gap_among_numbers_and_a_name_among_words():
    found = receipt("from,to\n1,2\n2,3\n3,NA\n4,NA\n5,1\n")
    assert (list(found.network.names), found.network.link_count) == (list("12345"), 3)
    assert found.account.skipped["no source or no target"].tolist() == [4, 5]
    words = receipt("from,to\nZA,NA\nNA,AO\nAO,CD\nCD,ZM\n")
    assert words.network.link_count == 4 and "'NA' is read as a node" in words.account.notes[0]


def test_a_row_of_dashes_under_the_header_is_no_node():
    assert list(read("from,to\n-,-\n1,2\n2,3\n").names) == list("123")


def test_a_matrix_may_have_its_labels_last_under_no_name():
    network = read("d,c,b,a,\n0,0,1,0,a\n0,1,0,1,b\n1,0,1,0,c\n0,1,0,0,d\n")
    assert weights(network) == undirected(["ab", "bc", "cd"])
