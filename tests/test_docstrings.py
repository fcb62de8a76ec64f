"""Every example in a docstring runs, and every public function is described in full."""

import doctest
import importlib
import inspect
import pkgutil
import re

import pytest

import netloupe as nl

PACKAGES = [nl, *(each for name in nl.__all__ if inspect.ismodule(each := getattr(nl, name)))]
FUNCTIONS = {
    f"{package.__name__}.{name}": member
    for package in PACKAGES
    for name in package.__all__
    if inspect.isfunction(member := getattr(package, name))
}
# These read, cut or count their input, and follow no paper.
WITHOUT_A_SOURCE = {"checked_scales", "parse_scales", "placed_on", "table_columns", "triangle_counts"}
WITHOUT_A_SOURCE |= {"example_series", "file_sequence", "time_windows"}


@pytest.mark.parametrize(
    "package", [found.name for found in pkgutil.iter_modules(nl.__path__) if found.ispkg]
)
def test_the_examples_run(package, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    top = importlib.import_module(f"netloupe.{package}")
    below = [found.name for found in pkgutil.walk_packages(top.__path__, f"{top.__name__}.")]
    modules = [top, *map(importlib.import_module, below)]
    failed = [module.__name__ for module in modules if doctest.testmod(module).failed]
    assert failed == []


def test_every_public_function_has_its_parameters_and_an_example():
    lacking = []
    for name, function in FUNCTIONS.items():
        text = inspect.getdoc(function) or ""
        described = text.partition("Parameters\n---")[2].partition("\nExamples\n---")[0]
        listed = {
            word.strip("*,") for line in described.splitlines() if line[:1].strip() for word in line.split()
        }
        lacking += [
            f"{name}: {each}" for each in inspect.signature(function).parameters if each not in listed
        ]
        if ">>>" not in text or "+SKIP" in text:
            lacking.append(f"{name}: an example")
    assert lacking == []


def test_every_analysis_names_its_source_and_its_place_in_the_three_papers():
    topics = tuple(
        f"netloupe.{each}" for each in ("geometry", "structure", "entropy", "markov", "schemes", "collapse")
    )
    sources = {
        function.__name__: " ".join(inspect.getdoc(function).partition("References\n---")[2].split())
        for function in FUNCTIONS.values()
        if function.__module__.startswith(topics)
    }
    assert {name for name, source in sources.items() if not source} == WITHOUT_A_SOURCE
    unplaced = {
        name
        for name, source in sources.items()
        if re.search("Multiscale unfolding|Multiscale Entropy|KDIR", source)
        and not re.search(r"\b(Eqs?\.|[Ss]ections?|Appendix|Figures?|Table) [A-Z]?\.?\d", source)
    }
    # These take a rule from the paper on renormalization, and no equation.
    assert unplaced == {"curve_collapse", "layers_from", "mutual_links"}
