"""Running Mercator and CLOVE with their defaults, and scoring any program's coordinates in one way."""

import importlib.util
import subprocess
from functools import cache
from pathlib import Path

from benchmarks.harness import REFERENCE_DATA, timed

# Runs in CLOVE's own environment. Importing and reading are not timed.
CLOVE_SCRIPT = """
import math, sys, time
import networkx as nx
from hypCLOVE import hypCLOVE
graph = nx.read_edgelist(sys.argv[1], data=False)
start = time.process_time()
coordinates = hypCLOVE.embed(graph, seed=0, return_cartesian=False)["coords"]
print(time.process_time() - start)
with open(sys.argv[2], "w") as file:
    for name, (radius, theta) in coordinates.items():
        print(name, graph.degree(name), theta % math.tau, radius, file=file)
"""


@cache
def _scorer():
    spec = importlib.util.spec_from_file_location(
        "score", REFERENCE_DATA.parent / "tools" / "score_embedding.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def score(edges: Path, coordinates: Path, truth: Path | None = None) -> dict[str, float]:
    return _scorer().score(edges, coordinates, truth)


def run_mercator(program: Path, edges: Path) -> tuple[float, Path] | None:
    """CPU seconds and the coordinates, or None if Mercator gives up."""
    root = edges.with_name("mercator")
    command = [program.resolve(), "-s", "0", "-o", root, edges]
    run = timed(lambda: subprocess.run(command, capture_output=True, check=False, cwd=edges.parent))
    coordinates = root.with_suffix(".inf_coord")
    return (run.cpu, coordinates) if run.value.returncode == 0 and coordinates.exists() else None


def run_clove(python: Path, edges: Path) -> tuple[float, Path]:
    coordinates = edges.with_name("clove.txt")
    run = subprocess.run([python, "-c", CLOVE_SCRIPT, edges, coordinates], capture_output=True, check=True)
    return float(run.stdout.split()[-1]), coordinates
