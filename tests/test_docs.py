"""Every Python block, and every `netloupe` line of a shell block, runs in a folder that holds routes.csv."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import netloupe as nl
from netloupe_explorer.cli import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def routes():
    sources, targets, _ = nl.generate_s1(400, gamma=2.6, beta=2.5, degree=12).network.links()
    weights = np.random.default_rng(0).geometric(0.2, len(sources)) ** 2
    return pd.DataFrame(
        {"source": [f"n{i}" for i in sources], "target": [f"n{i}" for i in targets], "weight": weights}
    )


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(text(page))], ids=name)
def test_the_examples_run(page, routes, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    routes.to_csv("routes.csv", index=False)
    names = {}
    for language, code in BLOCK.findall(text(page)):
        if language == "python":
            exec(compile(code, str(page), "exec"), names)
            continue
        for line in code.replace("\\\n", "").splitlines():
            program, *arguments = shlex.split(line, comments=True) or [""]
            if program == "netloupe":
                # A server would never return, so its options are only parsed.
                outcome = cli(*arguments, *["--help"] * (arguments[:1] in ([], ["serve"])))
                assert outcome.code == 0, f"{line}\n{outcome.err}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"```.*?```", "", text(page), flags=re.DOTALL)
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_references_are_complete():
    commands = [command.name or command.callback.__name__ for command in app.registered_commands]
    assert [each for each in commands if f"`{each}" not in text(ROOT / "docs" / "command-line.md")] == []
    steps = [each for each in dir(nl.Study) if not each.startswith("_")]
    assert [
        each for each in [*nl.__all__, *steps] if f"`{each}" not in text(ROOT / "docs" / "library.md")
    ] == []
