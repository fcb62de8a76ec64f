"""Timing, and printing a figure beside its target."""

import resource
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Timing:
    value: Any
    cpu: float
    wall: float


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], Any], repeats: int = 1) -> Timing:
    """The quickest of several runs. CPU time counts every thread, and child processes that have ended."""
    runs = []
    for _ in range(repeats):
        cpu, wall = _cpu_seconds(), time.perf_counter()
        value = work()
        runs.append((_cpu_seconds() - cpu, time.perf_counter() - wall))
    return Timing(value, *map(min, zip(*runs, strict=True)))


def peak_gigabytes() -> float:
    """This process's largest resident size so far. Linux reports it in kilobytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def target(
    name: str,
    measured: float,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    detail: str = "",
) -> None:
    """Print one row: what was measured, its target, and whether it is met."""
    goal, verdict = "", ""
    if at_least is not None:
        goal, verdict = f"≥ {at_least:g}", "met" if measured >= at_least else "SHORT"
    if at_most is not None:
        goal, verdict = f"≤ {at_most:g}", "met" if measured <= at_most else "SHORT"
    print(f"{name:<62} {measured:>10.4g} {goal:>9} {verdict:<5} {detail}", flush=True)
