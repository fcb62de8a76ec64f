"""Reading graph formats and a five-million-line edge list against networkx; with --page, a 100 MB drop."""

import argparse
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.harness import peak_gigabytes, target, timed

# Watches from inside the page, since polling from outside would slow the upload.
WATCH_PROGRESS = """async (summary) => {
  const before = summary.innerText, seen = new Set(), panel = summary.parentElement
  while (summary.innerText === before) {
    if (panel.querySelector(".problem")) throw new Error(panel.querySelector(".problem").innerText)
    panel.querySelectorAll("progress").forEach((bar) => seen.add(bar.value))
    await new Promise((resume) => setTimeout(resume, 100))
  }
  return seen.size
}"""


def write_edge_list(path: Path, lines: int, *, named: bool) -> None:
    """A fifth as many nodes as links, with hubs, in random order: no reader gains from locality."""
    random, nodes = np.random.default_rng(0), lines // 5
    ends = (random.random(lines) ** 2 * nodes).astype(int), random.integers(0, nodes, lines)
    names = pa.array([f"user{node}" for node in range(nodes)] if named else np.arange(nodes))
    columns = {"source": names.take(ends[0]), "target": names.take(ends[1])}
    if named:
        columns["weight"] = random.integers(1, 1000, lines) / 1000
    options = csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
    csv.write_csv(pa.table(columns), path, options)


def measure(reader: str, path: Path, named: bool) -> tuple[float, float, float, int]:
    """CPU and wall seconds after the imports, peak gigabytes, and the number of nodes."""
    if reader == "networkx":
        import networkx as nx

        run = timed(partial(nx.read_edgelist, path, data=[("weight", float)] if named else False))
        return run.cpu, run.wall, peak_gigabytes(), len(run.value)
    from netloupe.io import read

    run = timed(partial(read, path))
    return run.cpu, run.wall, peak_gigabytes(), run.value.node_count


def in_fresh_process(reader: str, path: Path, named: bool, repeats: int) -> tuple[float, float, float, int]:
    """The run with the least CPU time. In a virtual machine, memory can be slow the first time it is used."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        return min(pool.submit(measure, reader, path, named).result() for _ in range(repeats))


def compare(folder: Path, lines: int, repeats: int, *, named: bool) -> None:
    kind = "names and weights" if named else "integer ids"
    path, tenth = folder / "links.txt", folder / "tenth.txt"
    write_edge_list(path, lines, named=named)
    write_edge_list(tenth, lines // 10, named=named)
    cpu, wall, memory, nodes = in_fresh_process("netloupe", path, named, repeats)
    peer_cpu, peer_wall, peer_memory, peer_nodes = in_fresh_process("networkx", path, named, repeats)
    assert nodes == peer_nodes
    detail = f"{wall:.2f} s and {memory:.1f} GB; networkx {peer_wall:.1f} s and {peer_memory:.1f} GB"
    target(f"{lines:,} lines, {kind}: times faster", peer_wall / wall, at_least=10, detail=detail)
    target("  in CPU time", peer_cpu / cpu, at_least=10, detail=f"{cpu:.2f} s; networkx {peer_cpu:.1f} s")
    target(
        "  CPU time against a tenth of the lines",
        cpu / in_fresh_process("netloupe", tenth, named, repeats)[0],
        at_most=15,
    )


def compare_formats(folder: Path) -> None:
    import networkx as nx

    import netloupe as nl

    graph = nl.generate_s1(10_000, degree=10).network.to_networkx()
    for format in ("graphml", "gexf", "gml", "pajek"):
        path = folder / f"network.{format}"
        getattr(nx, f"write_{format}")(graph, path)
        ours, theirs = (
            timed(partial(read, path), 3).cpu for read in (nl.read, getattr(nx, f"read_{format}"))
        )
        target(f"{format}: times faster", theirs / ours, detail=f"{ours:.2f} s; networkx {theirs:.2f} s")


def drop_on_page(folder: Path) -> None:
    from tests.browser.driver import App, chromium, serving

    path = folder / "large.txt"
    write_edge_list(path, 4_000_000, named=True)
    with serving(NETLOUPE_CACHE_DIR=os.fspath(folder / "cache")) as (_, url), chromium() as browser:
        page = App(browser, url).open(sample="karate", tab="Compare").page
        summary = page.get_by_role("button", name="What was read").element_handle()
        began = time.perf_counter()
        page.get_by_label("Open a file").set_input_files(path)
        steps = summary.evaluate(WATCH_PROGRESS)
        detail = summary.inner_text().partition("\n")[0]
        target(
            f"{path.stat().st_size / 1e6:.0f} MB dropped: seconds to the receipt",
            time.perf_counter() - began,
            detail=detail,
        )
        target("  steps of progress seen", steps, at_least=5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=5_000_000)
    parser.add_argument(
        "--repeats", type=int, default=3, help="runs of each reader, of which the quickest counts"
    )
    parser.add_argument("--page", action="store_true", help="time a drop in Chromium instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.page:
            drop_on_page(Path(folder))
        else:
            compare(Path(folder), arguments.lines, arguments.repeats, named=False)
            compare(Path(folder), arguments.lines, arguments.repeats, named=True)
            compare_formats(Path(folder))


if __name__ == "__main__":
    main()
