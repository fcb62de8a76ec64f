from dataclasses import replace

import networkx as nx
import pytest

import netloupe as nl
from netloupe.cache.keys import digest
from netloupe.io import Upload
from netloupe.project import project_bytes
from netloupe_explorer.loader.parts import Work
from netloupe_explorer.session.address import query_string
from netloupe_explorer.session.entries import with_network
from netloupe_explorer.session.start import Start
from netloupe_explorer.tabs.compare.gathering import add_files
from tests.explorer.session.page import Page
from tests.project.test_project import VERSION_1

CLUB = Upload("club.csv", nl.io.network_bytes(nx.karate_club_graph(), "csv"))
WHEEL = Upload("wheel.csv", nl.io.network_bytes(nx.wheel_graph(12), "csv"))
TEAMS = Upload("teams.csv", b"id,team\n0,red\n1,blue\n")
AGES = Upload("ages.csv", b"id,age\n0,31\n2,45\n")


def coordinates_of(study, beta=None):
    return Upload("club.inf_coord", nl.io.coordinates_bytes(study.replace(beta=beta).embedding()))


def test_each_network_keeps_its_own_settings_and_view_and_compare_keeps_its_own():
    state = Page().drop(CLUB).state
    club = state.entry.key
    state.configure(r=3, seed=5)
    state.restore({"layer": 1, "selection": [3], "options": {"markov": {"k": 4}, "corpus": {"clusters": 5}}})
    before = state.view()
    state.open(nl.as_network(nx.path_graph(9)), title="Path")
    assert (state.study.settings, state.layer, state.selection) == (nl.Settings(), 0, ())
    assert state.options == {"corpus": {"clusters": 5}}
    state.switch(club)
    assert (state.view(), state.study.settings) == (before, nl.Settings(r=3, seed=5))


def test_tables_add_up_and_another_reading_keeps_coordinates_colours_and_selection():
    page = Page().drop(CLUB)
    state = page.state
    state.bring_coordinates(coordinates_of(state.study))
    angles = page.wait().state.study.embedding().to_frame()
    for table in (TEAMS, AGES):
        page.files.add_node_tables([table])
        page.wait()
    state.colour_by = "attribute:team"
    state.select([state.study.network.position("2")])
    page.files.read_again({"source_column": 2, "target_column": 1, "weight": "none"})
    for each in (page.wait(), page.reloaded()):
        network = each.state.study.network
        assert (set(network.attributes), network.weighted) == ({"team", "age"}, False)
        assert (each.state.colour_by, list(network.names[list(each.state.selection)])) == (
            "attribute:team",
            ["2"],
        )
        assert each.state.study.embedding().to_frame().equals(angles)
        assert len(each.files.reading.receipt.preview())
        assert (each.titles, each.notices) == (["Karate club", "club.csv"], [])


def test_coordinates_that_a_new_reading_cannot_use_stay_with_the_old_one():
    rows = "".join(f"{a},{b},x{a},x{b % 9}\n" for a, b in nx.karate_club_graph().edges)
    page = Page().drop(Upload("two.csv", f"source,target,a,b\n{rows}".encode()))
    page.state.bring_coordinates(coordinates_of(page.state.study))
    page.wait().files.read_again({"source_column": "a", "target_column": "b"})
    assert page.wait().titles == ["Karate club", "two.csv", "two.csv (2)"]
    assert page.state.workspace.find("two.csv").study.coordinates
    assert "still has them" in page.notices[0]


def test_a_fixed_beta_does_not_stick_to_brought_coordinates():
    page = Page()
    file = coordinates_of(page.state.study, beta=2.5)
    page.state.configure(beta=1.3)
    page.state.bring_coordinates(file)
    assert page.wait().state.study.embedding().beta == 1.3
    page.state.configure(beta=None)
    assert page.state.study.embedding().beta == 2.5


def test_back_undoes_each_step_but_closes_no_file():
    page = Page().drop(CLUB)
    state = page.state
    state.configure(r=3)
    state.layer = 1
    state.rename(state.entry.key, "Mine")
    state.remove(state.entry.key)
    assert page.titles == ["Karate club"]
    seen = []
    for _ in range(4):
        page.back()
        seen.append((state.title, state.study.settings.r, state.layer))
    assert seen == [("Mine", 3, 1), ("club.csv", 3, 1), ("club.csv", 2, 0), ("Karate club", 2, 0)]
    assert page.reloaded().titles == ["Karate club", "club.csv"]


def test_the_tour_changes_nothing_even_of_its_own_sample():
    page = Page().drop(CLUB)
    state = page.state
    state.switch("karate", {"tab": "Flow", "layer": 1}, r=3)
    before = state.view(), state.study, state.history.step
    for slug in ("karate", "les-miserables"):
        Start.of_sample(slug).open(state, {"tab": "Zoom", "layer": 2}, passing=True)
        assert (state.sample, state.study.settings.r, state.layer) == (slug, 2, 2)
    state.end_passing()
    assert (state.view(), state.study, state.history.step) == before
    assert page.titles == ["Karate club", "club.csv"]


def test_duplicated_tabs_that_revise_one_network_keep_both_revisions():
    first = Page().drop(CLUB)
    second = first.reloaded()
    for page, table in ((first, TEAMS), (second, AGES)):
        page.files.add_node_tables([table])
        page.wait()
    assert [list(page.reloaded().state.study.network.attributes) for page in (first, second)] == [
        ["team"],
        ["age"],
    ]


def test_a_closed_tab_comes_back_and_a_stranger_gets_none_of_it():
    page = Page().drop(CLUB)
    page.state.pinned = page.state.title, page.state.study
    add_files(page.state, Work(page.state), [CLUB, WHEEL])
    page.wait().drop(WHEEL).state.add_snapshots([WHEEL, CLUB])
    page.state.tab = "Compare"
    state = Page("", page.secret).state
    assert (state.title, state.tab, state.pinned[0]) == ("wheel.csv", "Compare", "club.csv")
    assert (state.collection.names, state.snapshots) == (["club.csv", "wheel.csv"], (CLUB, WHEEL))
    stranger = Page(query_string(page.state))
    assert (stranger.titles, stranger.state.collection) == (["World air routes"], None)
    assert "not in your workspace" in stranger.notices[0]


def test_forgetting_takes_the_cached_results_too(tmp_path, monkeypatch):
    for name in ("NETLOUPE_CACHE_DIR", "NETLOUPE_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    rows = "".join(f"secret{a},secret{b}\n" for a, b in nx.karate_club_graph().edges)
    page = Page().drop(Upload("private.csv", f"source,target\n{rows}".encode()))

    def traces():
        page.opening.keeper.wait()
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return {path.relative_to(tmp_path).parts[0] for path in files if b"secret1" in path.read_bytes()}

    page.state.study.coarsening()
    page.state.study.replace(network=nl.as_network(nx.DiGraph([("secret1", "b")]))).thinning_stages()
    assert len(traces()) == 2
    page.opening.forget()
    assert traces() == set()
    page.back()
    assert page.titles == page.reloaded().titles == ["World air routes"]


def test_a_project_joins_the_workspace_with_all_that_it_holds():
    saved = Page().drop(CLUB, Upload("nodes.csv", TEAMS.data))
    add_files(saved.state, Work(saved.state), [WHEEL])
    saved.wait().state.restore({"tab": "Compare", "options": {"compare": {"section": "Distances"}}})
    project = Upload("all.netloupe", project_bytes(saved.state.whole_workspace()))
    page = Page().drop(WHEEL).drop(project).drop(project)
    assert page.titles == ["Karate club", "wheel.csv", "club.csv"]
    assert (page.state.view(), page.state.collection.names) == (saved.state.view(), ["wheel.csv"])
    assert page.state.entry.origin.project.file == "all.netloupe"

    old = page.drop(Upload("old.netloupe", VERSION_1.read_bytes())).reloaded().state
    assert (old.title, old.layer, old.study.settings.r) == ("Karate club (2)", 1, 3)
    assert digest(old.study.embedding()) == digest(nl.open_project(VERSION_1).study.embedding())


def test_a_served_file_has_one_address_for_every_visitor(tmp_path):
    (tmp_path / "club.csv").write_bytes(CLUB.data)
    start = Start.of_file(tmp_path / "club.csv", {"weight": "none"})
    first = Page("", start=start)
    first.state.configure(r=3)
    second = Page(query_string(first.state), start=start)
    assert (second.titles, second.state.study.settings.r) == (["club.csv"], 3)
    assert first.reloaded().state.entry.origin.options == {"weight": "none"}


@pytest.mark.parametrize(
    "typed",
    ["seed=true", "beta=100", "r=1e999", "layer=true", "effort={}", "groups=no", "groups=7", "scheme=no"],
)
def test_a_value_that_does_not_fit_falls_back(typed):
    state = Page(f"sample=karate&{typed}").state
    assert (state.sample, state.study.settings, state.layer) == ("karate", nl.Settings(), 0)
    assert type(state.study.settings.seed) is type(state.layer) is int


def test_a_table_of_domains_that_lists_none_of_the_networks_is_refused():
    page = Page()
    for files in ([CLUB], [Upload("domains.csv", b"file,domain\nother.csv,Roads\n")]):
        add_files(page.state, Work(page.state), files)
        page.wait()
    assert "lists none" in page.notices[0]
    assert (page.state.collection.names, page.state.collection.domain_tables) == (["club.csv"], ())


NAMES = {"markov": {"names": {"0.0.33": "Officers, =α&β"}, "colours": {"0.0.33": "#112233"}}}


def test_a_scheme_a_grown_layer_and_named_clusters_outlive_a_reload_a_restart_and_a_project():
    page = Page().drop(CLUB).add_tables(TEAMS)
    page.state.configure(groups=["team"])
    page.state.restore({"layer": -1, "options": NAMES})
    project = Upload("all.netloupe", page.export("Save project")[1])
    for again in (page.reloaded(), Page("", page.secret), Page().drop(project).reloaded()):
        assert again.state.view() == page.state.view()
        assert again.state.study.settings == nl.Settings(scheme="groups", groups=("team",))
    assert (page.state.layer, page.state.options) == (-1, NAMES)


def test_an_old_address_resets_the_choices_but_takes_no_clusters_name():
    page = Page()
    old = query_string(page.state)
    page.state.choose("markov", clusters=3, **NAMES["markov"])
    assert Page(old, page.secret).state.options == NAMES


def test_two_tabs_and_their_old_addresses_keep_each_others_names():
    first = Page()
    first.state.choose("markov", names={"a": "Alpha"})
    old, second = query_string(first.state), first.reloaded()
    first.state.choose("markov", names={"a": "Renamed", "b": "Beta"})
    second.state.choose("markov", names={"a": "Alpha", "c": "Gamma"})
    names = Page(old, first.secret).state.options["markov"]["names"]
    assert names == {"a": "Renamed", "b": "Beta", "c": "Gamma"}


def test_back_undoes_only_the_last_name():
    page = Page()
    page.state.tab = "Markov"
    page.state.choose("markov", names={"a": "Alpha"})
    page.state.choose("markov", names={"a": "Alpha", "b": "Beta"})
    page.back()
    assert (page.state.tab, page.state.options["markov"]["names"]) == ("Markov", {"a": "Alpha"})


def test_a_network_opened_during_the_tour_stays_on_the_tours_tab():
    state = Page().state
    state.show_passing(state.entry, {"tab": "Flow"})
    state.open(nl.Study(nx.wheel_graph(9)), title="Wheel")
    assert (state.title, state.tab) == ("Wheel", "Flow")


@pytest.mark.parametrize("served", ["file", "sample"])
def test_a_restarted_server_shows_its_network_as_it_was_left(tmp_path, served):
    (tmp_path / "club.csv").write_bytes(CLUB.data)
    start = Start.of_file(tmp_path / "club.csv", {}) if served == "file" else Start.of_sample("karate")
    page = Page("", start=start)
    page.state.configure(r=3, seed=1)
    page.state.restore({"options": NAMES})
    again = Page("", page.secret, replace(start, source=start.source.replace(seed=5)))
    assert (again.titles, again.state.options) == ([start.title], NAMES)
    assert again.state.study.settings == nl.Settings(r=3, seed=5)


def test_a_served_file_that_was_edited_is_another_network(tmp_path):
    (tmp_path / "club.csv").write_bytes(CLUB.data)
    for table in (TEAMS, AGES):
        (tmp_path / "nodes.csv").write_bytes(table.data)
        start = Start.of_file(tmp_path / "club.csv", {"node_table": [tmp_path / "nodes.csv"]})
        page = Page("", "a" * 32, start)
    assert list(page.state.study.network.attributes) == ["age"]


def test_a_project_overwrites_no_choice_and_is_added_only_once():
    sender = Page()
    sender.state.configure(r=3)
    project = Upload("club.netloupe", sender.export("Save project")[1])
    assert Page().drop(project).titles == ["Karate club"]
    page = Page()
    page.state.restore({"options": NAMES})
    assert page.drop(project).drop(project).titles == ["Karate club", "Karate club (2)"]
    page.state.switch("karate")
    assert (page.state.options, page.state.study.settings.r) == (NAMES, 2)


def test_a_projects_own_map_outlives_another_seed_and_a_reload():
    saved = nl.open_project(VERSION_1).study.embedding()
    page = Page().drop(Upload("old.netloupe", VERSION_1.read_bytes()))
    page.state.configure(seed=1)
    page = page.reloaded()
    assert digest(page.state.study.embedding()) != digest(saved)
    page.state.configure(seed=7)
    assert digest(page.state.study.embedding()) == digest(saved)


def test_a_reading_without_the_groups_attribute_goes_back_to_geometry():
    rows = "".join(f"{a},{b}\n" for a, b in nx.karate_club_graph().edges)
    page = Page().drop(Upload("club.csv", f"source,target\n{rows}".encode())).add_tables(TEAMS)
    page.state.configure(groups=["team"])
    bare = with_network(page.state.entry, nl.read(CLUB), page.state.entry.origin)
    assert bare.study.settings == nl.Settings()


def test_forgetting_empties_the_visitors_other_tabs():
    first = Page().drop(CLUB)
    second, stranger = first.reloaded(), Page().drop(CLUB)
    first.opening.forget()
    second.wait().state.layer = 1
    assert second.titles == Page("", first.secret).titles == ["World air routes"]
    assert stranger.wait().reloaded().state.title == "club.csv"


def test_a_table_that_replaces_earlier_values_says_how_many():
    first, second = (
        Upload(f"{n}.csv", f"id,team\n1,red\n2,{n}\n3,{n}\n".encode()) for n in ("blue", "green")
    )
    notes = Page().drop(CLUB).add_tables(first).add_tables(second).files.reading.receipt.account.notes
    assert [note for note in notes if "replaces" in note] == [
        "The node table replaces 2 of the earlier values of 'team'."
    ]
