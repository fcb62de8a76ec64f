"""Work that runs side by side, and its progress."""

import threading

import pytest

from netloupe.core.progress import report, reporting_to, sharing_progress
from netloupe.core.threads import map_threads


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("NETLOUPE_THREADS", "2")


def test_a_failure_stops_the_work_beside_it():
    begun, finished = threading.Event(), []

    def work(item):
        if item == 0:
            begun.wait()
            raise KeyError(item)
        begun.set()
        for _ in range(6000):
            report(0, "Working")
            threading.Event().wait(0.01)
        finished.append(item)

    with pytest.raises(KeyError):
        list(map_threads(work, range(2)))
    assert not finished


def test_pieces_side_by_side_fill_one_bar():
    def work(number):
        for step in range(101):
            report(step / 100, "Working")
        return 2 * number

    seen = []
    with reporting_to(lambda fraction, *_: seen.append(fraction)):
        assert list(map_threads(sharing_progress(work, 5), range(5))) == [0, 2, 4, 6, 8]
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)
