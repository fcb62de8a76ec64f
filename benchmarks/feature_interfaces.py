"""Measuring a command, and a tab of the page, each with an empty cache and then with a full one."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.feature_library import Measurement
from benchmarks.feature_list import COMMANDS

NETLOUPE = [sys.executable, "-m", "netloupe_explorer"]
# `App.settle` returns this long after the last card has its answer.
SETTLING_SECONDS = 0.4


def _cold_then_warm(run):
    """`run(folder)` returns seconds and gigabytes, or fails an assertion with the reason."""
    result = Measurement()
    with tempfile.TemporaryDirectory() as folder:
        try:
            result.cold, result.memory = run(folder)
            result.warm, _ = run(folder)
        except AssertionError as error:
            result.problem = str(error)
    return result


def command(name, file, other, limit):
    words = [str({"FILE": file, "OTHER": other}.get(word, word)) for word in COMMANDS[name].split()]

    def run(folder):
        began, memory = time.perf_counter(), 0.0
        environment = os.environ | {"NETLOUPE_CACHE_DIR": f"{folder}/cache"}
        with (
            tempfile.TemporaryFile("w+") as errors,
            subprocess.Popen(
                [*NETLOUPE, name, *words],
                cwd=folder,
                env=environment,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            ) as process,
        ):
            while process.poll() is None:
                memory = max(memory, _peak_gigabytes_of(process))
                if time.perf_counter() - began > limit:
                    process.kill()
                    raise AssertionError(f"over {limit:g} s")
                time.sleep(0.01)
            errors.seek(0)
            assert not process.returncode, errors.read().strip().rpartition("\n")[2]
        return time.perf_counter() - began, memory

    return _cold_then_warm(run)


def tab(browser, name, file, limit):
    """From asking a freshly started server for the tab until every card in view has its answer."""
    from playwright.sync_api import Error

    from tests.browser import driver

    def run(folder):
        with driver.serving(file, NETLOUPE_CACHE_DIR=folder) as (server, url):
            app, began = driver.App(browser, url), time.perf_counter()
            try:
                app.open(tab=name)
                return time.perf_counter() - began - SETTLING_SECONDS, _peak_gigabytes_of(server)
            except Error as error:
                raise AssertionError(error.message) from error
            finally:
                app.context.close()

    driver.PATIENCE_MS = 1000 * limit
    return _cold_then_warm(run)


def _peak_gigabytes_of(process):
    """`getrusage` won't do: it counts the size of the parent that started the process."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status.get("VmHWM", "0").split()[0]) / 2**20
