"""Copy as Python: each script is run in a folder that holds what the user would have."""

import os
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import netloupe as nl
from netloupe.cache.keys import digest
from netloupe.io import Upload
from netloupe.io.saving import zip_bytes
from netloupe.project import Entry, Origin, Workspace, project_bytes
from netloupe_explorer.script import python_script
from netloupe_explorer.session.start import Start
from netloupe_explorer.shell.tab_bar import TABS
from netloupe_explorer.tabs.compare.collection import CollectionPanel
from tests.explorer.session.page import Page, cards_of
from tests.project.test_project import VERSION_1

LINKS = nl.io.network_bytes(nl.io.sample("les-miserables"), "csv")
TEAMS = b"id,team\nValjean,red\nJavert,blue\nMyriel,red\n"
AGES = b"id,age\nValjean,51\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def on_disk(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content)
    return Upload(Path(name).name, content)


def places(study):
    """Coordinates without β, which is then inferred from the links."""
    table = study.embedding().to_frame()[["name", "kappa", "theta"]]
    return on_disk("places.csv", table.assign(theta=table["theta"] / 2).to_csv(index=False).encode())


def run(page, lines, *, needs_project=False):
    script, printed = python_script(page.state, lines), []
    assert script.needs_project == needs_project, script.text
    if needs_project:
        on_disk(*page.export("Save project"))
    names = {"print": lambda *values, **_: printed.extend(values)}
    exec(script.text, names)
    return names, printed


def assert_same_study(page, **options):
    def about(study):
        attributes = {name: list(map(str, values)) for name, values in study.network.attributes.items()}
        return study.settings, attributes, digest(study.network), digest(study.embedding())

    for each in (page.wait(), page.reloaded()):
        assert about(run(each, [], **options)[0]["study"]) == about(each.state.study)
        assert each.notices == []


def test_a_file_with_its_reading_tables_coordinates_and_settings():
    page = Page().drop(on_disk("it's.csv", LINKS))
    page.files.read_again({"directed": True})
    page.wait().add_tables(on_disk("teams.csv", TEAMS), on_disk("ages.csv", AGES))
    assert_same_study(page)
    page.state.bring_coordinates(places(page.state.study))
    page.wait().state.configure(disparity=0.4, r=3, groups=["team"])
    assert_same_study(page)


def test_a_sample_and_a_model_with_a_table():
    page = Page("sample=les-miserables&seed=2").add_tables(on_disk("teams.csv", TEAMS))
    assert_same_study(page)
    model = {"nodes": 80, "beta": 3, "seed": 4}
    drawn = nl.generate_s1(**model)
    origin = Origin(model=model, true_coordinates=True)
    page.state.open(nl.Study(drawn.network, coordinates=drawn), title="Model", origin=origin)
    assert_same_study(page.add_tables(on_disk("sides.csv", b"id,side\n0,left\n1,right\n")))
    origin = Origin(model={"generations": 3}, generator="flower")
    page.state.open(nl.Study(nl.structure.flower(generations=3), scheme="boxes"), title="F", origin=origin)
    assert_same_study(page)


def test_served_files_are_named_by_their_paths():
    on_disk("data/links.csv", LINKS), on_disk("more/teams.csv", TEAMS)
    start = Start.of_file(Path("data/links.csv"), {"weight": "none", "node_table": ["more/teams.csv"]})
    on_disk("more/map.csv", places(start.source).data)
    assert_same_study(Page("", start=start.with_coordinates(Path("more/map.csv"))))


def test_a_reopened_project_is_named_with_whatever_was_changed_since():
    page = Page().drop(on_disk("from a colleague.netloupe", VERSION_1.read_bytes()))
    assert_same_study(page)
    for changes in ({"r": 2}, {"seed": 0}, {"seed": 7, "angle_rule": "power"}):
        page.state.configure(**changes)
        assert_same_study(page)
    assert_same_study(page.add_tables(on_disk("teams.csv", b"id,team\n0,red\n")))
    page.state.bring_coordinates(places(page.state.study))
    assert_same_study(page)
    page = page.reloaded()
    page.state.configure(coordinates=None)
    assert_same_study(page)


def test_any_network_of_a_project_needs_only_the_project():
    sender = Page().drop(Upload("links.csv", LINKS)).add_tables(Upload("teams.csv", TEAMS))
    sender.state.bring_coordinates(places(sender.state.study))
    sender.wait().state.switch("karate", r=3)
    Path("places.csv").unlink()
    page = Page("sample=les-miserables").drop(on_disk("both.netloupe", sender.export("Save project")[1]))
    assert_same_study(page)
    page.state.switch("links.csv")
    assert_same_study(page)
    page.files.read_again({"weight": "none"})
    assert_same_study(page)


def test_networks_of_one_title_are_told_apart():
    entries = tuple(Entry(title="Wheel", study=nl.Study(nx.wheel_graph(size))) for size in (20, 21, 22))
    page = Page().drop(on_disk("wheels.netloupe", project_bytes(Workspace(entries=entries))))
    for entry in entries:
        page.state.switch(entry.key)
        assert_same_study(page)


def test_what_no_file_gives_comes_from_a_project_and_never_from_an_older_one():
    page = Page().drop(on_disk("links.csv", LINKS)).drop(on_disk("links.csv", LINKS + b"Javert,Nobody,1\n"))
    page.state.switch("links.csv", r=4)
    assert_same_study(page, needs_project=True)
    page.add_tables(on_disk("teams.csv", TEAMS))
    with pytest.raises(nl.InputError, match="no network"):
        exec(python_script(page.state, []).text, {})


def test_compares_files_are_named_until_one_is_removed():
    files = [
        on_disk(f"ring-{size}.csv", nl.io.network_bytes(nx.cycle_graph(size), "csv")) for size in (7, 8, 9)
    ]
    sender = Page()
    sender.state.add_to_collection(nl.corpus.collect(files[0]), [files[0].name])
    sender.state.add_snapshots(files)
    page = Page().drop(on_disk("sent.netloupe", sender.export("Save project")[1]))
    page.state.add_to_collection(nl.corpus.collect(files[1:]), [file.name for file in files[1:]])
    lines = ["print(networks.names, nl.corpus.collect(snapshot_files).names)"]
    for each in (page.reloaded(), page):
        assert run(each, lines)[1] == [[file.name for file in files]] * 2
    page.state.collection = page.state.collection.without(page.state.collection.members[0])
    assert run(page, lines, needs_project=True)[1][0] == ["ring-8.csv", "ring-9.csv"]


def test_a_network_from_a_zip_is_not_named_as_a_loose_file():
    page = Page()
    panel = CollectionPanel(page.state)
    panel.add_files([on_disk("all.zip", zip_bytes({"inner.csv": LINKS})), on_disk("loose.csv", LINKS)])
    for member in page.wait().state.collection.members:
        panel.open(member.name, "Zoom")
        assert_same_study(page, needs_project="inner" in member.name)
    assert len(page.titles) == 3


OPTIONS = {
    "zoom": {"shown": "shuffled"},
    "entropy": {"scales": "70, 40", "family": "edges", "eigenvectors": 6},
    "corpus": {"scales": "50", "clusters": 2},
    "replicas": {"runs": 10},
    "markov": {"clusters": 3, "weights": False, "orders": ["2", "inf"], "spectra_time": 3},
    "distances": {"weights": False},
}
SECTIONS = {"Compare": ["Entropy", "Distances", "Change", "Collapse"]}


@pytest.fixture(scope="module")
def reopened():
    study = nl.Study(nl.generate_s1(200, degree=8, beta=2.5).network, seed=3, r=3)
    collection = nl.corpus.collect(nl.corpus.family_members(["grid", "clustered"], 64, 4))
    workspace = Workspace(collection=collection).showing(Entry(title="Mine", study=study))
    return project_bytes(workspace)


def cached_results():
    return {path for path in Path(os.environ["NETLOUPE_CACHE_DIR"]).rglob("*") if path.is_file()}


def is_shown(value, contents):
    """A sentence is on a card. A table has a column whose numbers are all in the cards' tables."""
    if isinstance(value, str):
        texts = [getattr(each, name, each) for each in contents for name in ("sentence", "word", "details")]
        return any(value in text for text in texts if isinstance(text, str))
    tables = [content.table for content in contents if hasattr(content, "table")]
    tables = [table() if callable(table) else table for table in tables]
    shown = {number for table in tables for number in table.select_dtypes("number").to_numpy().flat}
    columns = varying(value, "float") or varying(value, "number")
    return not columns or any(column <= shown for column in columns)


def varying(table, kind):
    columns = (set(column.dropna()) for _, column in pd.DataFrame(table).select_dtypes(kind).items())
    return [column for column in columns if len(column) > 1]


@pytest.mark.parametrize(
    ("tab", "section"), [(tab, each) for tab in TABS for each in SECTIONS.get(tab, [""])]
)
def test_each_tabs_script_prints_the_pages_numbers(reopened, tab, section):
    page = Page().drop(on_disk("work.netloupe", reopened))
    page.state.configure(r=2, angle_rule="power")
    page.state.restore(
        {"layer": 1, "options": OPTIONS | ({"compare": {"section": section}} if section else {})}
    )
    view = page.show(tab)
    before, contents = cached_results(), [card.content for card in cards_of(view)]
    _, printed = run(page, view.script())
    assert printed
    assert cached_results() == before, "the script computed something that the page did not"
    assert [value for value in printed if not is_shown(value, contents)] == []
