"""What a new user waits for on the air routes, against a later launch: python -m benchmarks.waiting

The very first launch has no compiled kernel and no cached result. Python's own bytecode is there, as pip
leaves it. A later launch has both caches as the first left them.
"""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

import netloupe as nl
from benchmarks.harness import target
from tests.browser.driver import App, chromium, serving

DISC = "Hyperbolic disc"
TABS = ("Entropy", "Replicas")
OPEN_SECONDS = 60
CANCEL_NODES = 200_000


@contextlib.contextmanager
def launched(browser, folder):
    """A visitor, and the seconds from the launch until the disc is drawn."""
    command = [sys.executable, "-m", "benchmarks.watched_server", "serve", "--no-browser"]
    places = {"NUMBA_CACHE_DIR": "kernels", "NETLOUPE_CACHE_DIR": "cache", "NETLOUPE_DATA_DIR": "data"}
    environment = {name: str(folder / place) for name, place in places.items()}
    app = App(browser, None)
    began = time.perf_counter()
    with serving(command=command, NETLOUPE_AHEAD="1", WATCH_DIR=str(folder), **environment) as (_, app.url):
        app.page.goto(app.url)
        app.plot(DISC).wait_for()
        app.card(DISC).get_by_text("nodes merge, layer by layer").wait_for()
        yield app, time.perf_counter() - began
        app.context.close()


def tab_seconds(app, tab):
    began = time.perf_counter()
    app.tab(tab)
    return time.perf_counter() - began


def compiled(folder):
    """The names of the kernels that the server has compiled."""
    log = folder / "compiled"
    return log.read_text().split() if log.exists() else []


def cancel_seconds(app, folder):
    nl.write(nl.generate_s1(CANCEL_NODES, seed=3).network, folder / "large.edges")
    app.page.get_by_label("Open a file").set_input_files(folder / "large.edges")
    expect(app.card(DISC)).to_contain_text("Still placing")
    app.card(DISC).get_by_role("button", name="Cancel").click()
    began = time.perf_counter()
    app.card(DISC).get_by_text("Cancelled.").wait_for()
    return time.perf_counter() - began


def main(folder, browser):
    nl.write(nl.generate_s1(9000, gamma=2.3, beta=1.6, degree=12, seed=4).network, folder / "dropped.csv")
    with launched(browser, folder) as (app, disc):
        app.page.wait_for_timeout(1000 * OPEN_SECONDS)
        first = {"Disc": disc} | {tab: tab_seconds(app, tab) for tab in TABS}
        before = len(compiled(folder))
        app.tab("Zoom").drop(folder / "dropped.csv")
        waited_for = compiled(folder)[before:]
    with launched(browser, folder) as (app, disc):
        app.settle()
        later = {"Disc": disc} | {tab: tab_seconds(app, tab) for tab in TABS}
        cancel = cancel_seconds(app.tab("Zoom"), folder)
    for name, seconds in first.items():
        detail = f"{seconds:.1f} s against {later[name]:.1f} s"
        target(f"{name}: very first launch / later launch", seconds / later[name], at_most=2, detail=detail)
    target("Kernels compiled for a dropped file", len(waited_for), at_most=0, detail=" ".join(waited_for))
    target("Seconds from Cancel until the page says so", cancel, at_most=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        main(Path(scratch), browser)
