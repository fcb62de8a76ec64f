"""Seeded walks through all that changes a workspace, with no browser.

After each step, a reload and the copied script both give what is on show, and no network has gone unasked.
"""

import random
from pathlib import Path

import networkx as nx
import pytest

import netloupe as nl
from netloupe.cache.keys import digest
from netloupe.io import Upload
from netloupe_explorer.script import python_script
from netloupe_explorer.session.start import Start
from tests.explorer.session.page import Page


def about(study):
    attributes = {name: list(map(str, values)) for name, values in study.network.attributes.items()}
    return study.settings, attributes, digest(study.network), digest(study.embedding())


def on_show(state):
    entries = {entry.key: (entry.title, entry.study.settings) for entry in state.workspace.entries}
    pinned = state.pinned and (state.pinned[0], about(state.pinned[1]))
    collection = None if state.collection is None else sorted(state.collection.names)
    return state.title, state.view(), about(state.study), entries, pinned, collection, state.snapshots


class Walk:
    def __init__(self, seed):
        self.random, self.page, self.files, self.projects = random.Random(seed), Page(), 0, []

    @property
    def state(self):
        return self.page.state

    def file(self, suffix, content):
        self.files += 1
        Path(f"{self.files}.{suffix}").write_bytes(content)
        return Upload(f"{self.files}.{suffix}", content)

    def links(self):
        graph = nx.powerlaw_cluster_graph(self.random.randint(20, 30), 2, 0.5, seed=0)
        return self.file("csv", nl.io.network_bytes(graph, "csv"))

    def drop(self):
        self.page.drop(self.links())

    def add_table(self):
        self.page.add_tables(self.file("csv", f"id,kind{self.files}\n0,a\n1,b\n2,a\n".encode()))

    def read_again(self):
        if self.state.entry.origin.file:
            self.page.files.read_again({"directed": not self.state.study.network.directed})

    def bring_coordinates(self):
        found = nl.Study(self.state.study.network, seed=self.files).embedding()
        self.state.bring_coordinates(self.file("inf_coord", nl.io.coordinates_bytes(found)))

    def configure(self):
        groups = list(self.state.study.network.attributes)[-1:]
        changes = {"r": (2, 3), "seed": (0, 1), "beta": (None, 2), "coordinates": (None,)}
        changes |= {"scheme": ("geometry", "boxes"), "groups": ((), groups)}
        name = self.random.choice(list(changes))
        self.state.configure(**{name: self.random.choice(changes[name])})

    def look(self):
        names = {"names": {"0.0.1": f"No. {self.random.randrange(9)}"}}
        options = self.random.choice([{}, {"markov": names}, {"zoom": {"picture": "circle"}}])
        tab = self.random.choice(["Zoom", "Compare"])
        self.state.restore({"layer": self.random.randint(-1, 1), "tab": tab, "options": options})

    def switch(self):
        self.state.switch(self.random.choice(self.state.workspace.entries).key)

    def rename(self):
        self.state.rename(self.random.choice(self.state.workspace.entries).key, self.random.choice("ABC"))

    def remove(self):
        if len(entries := self.state.workspace.entries) > 1:
            self.state.remove(self.random.choice(entries).key)

    def pin(self):
        self.state.pinned = None if self.state.pinned else (self.state.title, self.state.study)

    def collect(self):
        self.state.add_to_collection(nl.corpus.collect(file := self.links()), [file.name])

    def add_snapshots(self):
        self.state.add_snapshots([self.links(), self.links()])

    def save_project(self):
        self.projects.append(self.file("netloupe", self.page.export("Save project")[1]))

    def open_project(self):
        if self.projects:
            self.page.drop(self.random.choice(self.projects))

    def tour(self):
        Start.of_sample("karate").open(self.state, {"layer": 1}, passing=True)
        self.state.configure(r=4)
        self.state.end_passing()

    def back(self):
        self.page.back()

    def reload(self):
        self.page = self.page.reloaded()

    def check(self):
        state = self.page.wait().state
        assert on_show(Page("", self.page.secret).state) == on_show(state)
        assert on_show(self.page.reloaded().state) == on_show(state)
        lines = ["found = study, nl.corpus.collect(snapshot_files).names"]
        lines += ["collected = networks.names"] * bool(state.collection)
        script, names = python_script(state, lines), {}
        if script.needs_project:
            name, content = self.page.export("Save project")
            Path(name).write_bytes(content)
        exec(script.text, names)
        assert about(names["found"][0]) == about(state.study), script.text
        assert names["found"][1] == [file.name for file in state.snapshots]
        assert not state.collection or sorted(names["collected"]) == sorted(state.collection.names)


STEPS = """drop add_table read_again bring_coordinates configure configure configure look switch rename remove
pin collect add_snapshots save_project open_project open_project tour back back reload""".split()  # noqa: SIM905


@pytest.mark.parametrize("seed", [3])
def test_nothing_is_lost_and_everything_agrees(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk = Walk(seed)
    for step in walk.random.choices(STEPS, k=30):
        print(step)  # pytest shows the walk if it fails.
        count = len(walk.state.workspace.entries)
        getattr(walk, step)()
        walk.check()
        assert step == "remove" or len(walk.state.workspace.entries) >= count
        assert walk.page.notices == []
