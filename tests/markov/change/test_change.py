from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from netloupe import InputError, TooLarge, renyi_spectra
from netloupe.cache.cache import Cache
from netloupe.cache.keys import Call
from netloupe.core.network import Network
from netloupe.io import Upload, read_timed_links
from netloupe.markov import (
    change_over_time,
    changed_nodes,
    file_sequence,
    node_changes,
    time_windows,
)
from netloupe.markov.change.bursts import find_bursts
from netloupe.structure.families import generate_family
from tests.markov.models import call_log, oriented, planted


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("nodes", "calls", "burst"), [(80, 500, 60), (300, 400, 30)])
def test_the_defaults_find_a_burst_of_calls_and_nothing_in_a_quiet_log(nodes, calls, burst, seed):
    change = change_over_time(time_windows(call_log(nodes, calls, burst=burst, day=7, seed=seed)))
    assert change.labels[change.sharpest + 1] == "2024-03-08" and change.burst_steps == {6: 0, 7: 0}
    assert changed_nodes(change)["node"][0] == 0
    assert not change_over_time(time_windows(call_log(nodes, calls, seed=seed))).unusual.any()


def bursting(log):
    snapshots = time_windows(log)
    return [
        (snapshots.labels[each.snapshot], snapshots.networks[each.snapshot].names[each.node])
        for each in find_bursts(snapshots.networks)
    ]


@pytest.mark.parametrize("habit", ["uneven", "rhythm", "durations", "conversations", "turnover"])
def test_the_habits_of_callers_neither_hide_a_burst_nor_make_one(habit):
    assert bursting(call_log(60, 300, 10, 60, day=4, seed=200, habits=[habit])) == [("2024-03-05", 0)]
    assert not any(bursting(call_log(60, 300, 10, seed=seed, habits=[habit])) for seed in range(200, 203))


@pytest.mark.parametrize("seed", range(200, 204))
def test_a_burst_that_fills_a_third_of_the_log_does_not_hide_itself(seed):
    found = bursting(call_log(100, 600, 3, 50, day=1, seed=seed, habits=["rhythm"]))
    assert {(label[:10], node) for label, node in found} == {("2024-03-02", 0)}


@pytest.mark.parametrize(("day", "kept", "left_out"), [(0, "first", "last"), (9, "last", "first")])
def test_a_partly_filled_window_is_kept_for_its_burst(day, kept, left_out):
    log = call_log(60, 300, 10, 40, day=day, seed=200, habits=["ragged"])
    assert bursting(log) == [(f"2024-03-{day + 1:02}", 0)]
    notes = " ".join(time_windows(log).notes)
    assert f"{kept} window, which is kept" in notes and f"{left_out} window is left out" in notes


def test_uneven_conversations_in_short_windows_raise_no_alarm():
    habits = "conversations", "uneven", "rhythm"
    assert not any(bursting(call_log(60, 300, 5, seed=seed, habits=habits)) for seed in range(200, 203))


def test_a_burst_that_short_windows_split_is_found_whole():
    found = bursting(call_log(60, 300, 5, 44, day=2, seed=200))
    assert len(found) > 2 and {(label[:10], node) for label, node in found} == {("2024-03-03", 0)}


@pytest.mark.parametrize("unit", ["s", "ms"])
def test_unix_times_are_dates(unit):
    log = call_log(40, 200, 8, 40, day=3)
    calls = pd.DataFrame(
        {"from": log.sources, "to": log.targets, "time": log.times.astype(f"M8[{unit}]").astype(int)}
    )
    assert bursting(read_timed_links(Upload("calls.csv", calls.to_csv(index=False).encode()))) == [
        ("2024-03-04", "0")
    ]


def test_a_burst_over_several_windows_is_flagged_where_it_starts_and_ends():
    change = change_over_time(time_windows(call_log(80, 500, burst=200, day=7), "6 hours"))
    assert change.burst_steps == {27: 0, 31: 0} and change.sharpest == 27


def steady(seed, count=16):
    return [
        planted(100, {1: 0.3, 2: 0.7}, degree=10, directed=True, seed=100 * seed + step)
        for step in range(count)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_steady_series_is_not_flagged(seed):
    assert not change_over_time(steady(seed)).unusual.any()


def test_identical_snapshots_are_not_flagged():
    network = steady(0, 1)[0]
    assert not change_over_time([network] * 6 + [network.subnetwork(np.arange(100)[::-1])]).unusual.any()


@pytest.mark.parametrize("sample", [None, 99])
def test_a_burst_is_flagged_and_traced_to_its_node(sample):
    series = steady(0)
    sources, targets, weights = series[9].links()
    series[9] = Network.from_links(
        np.r_[sources, [3] * 100],
        np.r_[targets, range(100)],
        np.r_[weights, [8] * 100],
        names=100,
        directed=True,
    )
    change = change_over_time([renyi_spectra(network, sample=sample) for network in series])
    assert np.flatnonzero(change.unusual).tolist() == [8, 9]
    assert changed_nodes(change)["node"][0] == 3


@pytest.mark.parametrize("directed", [False, True])
def test_sampled_spectra_find_the_nodes_that_exact_ones_do(directed):
    whole = generate_family("scale_free", 700)
    whole = oriented(whole) if directed else whole
    sources, targets, _ = whole.links()
    kept = np.random.default_rng(0).random(len(sources)) > 0.05
    pair = whole, Network.from_links(sources[kept], targets[kept], names=whole.names, directed=directed)
    exact, sampled = (
        changed_nodes(change_over_time([renyi_spectra(network, sample=sample) for network in pair]))
        for sample in (None, 64)
    )
    assert sampled["change"].to_numpy() == pytest.approx(exact["change"].to_numpy(), abs=1e-3)


def test_rates_divide_by_time_and_nodes_may_come_and_go():
    change = change_over_time(
        [nx.path_graph("abc"), nx.path_graph("abcd")], times=[1, 5], labels=["then", "now"]
    )
    assert change.rates == pytest.approx(change.distances / 4) and change.threshold is None
    assert changed_nodes(change).iloc[0].drop("change").tolist() == ["d", 0, 1, False]
    with pytest.raises(InputError, match="rising"):
        change_over_time([nx.path_graph(3)] * 2, times=[2, 1])


def timed(times):
    sources = np.arange(len(times)) % 5
    network = Network.from_links(sources, sources + 1, names=list("abcdef"), directed=True)
    return SimpleNamespace(
        network=network, sources=sources, targets=sources + 1, weights=None, times=np.asarray(times)
    )


def test_windows_of_numbers():
    snapshots = time_windows(timed([0, 0.1, 0.2, 0.3, 0.3, 0.6]), 0.1)
    assert snapshots.labels == ("0", "0.1", "0.2", "0.3", "0.6") and snapshots.times.tolist() == [
        0,
        1,
        2,
        3,
        6,
    ]
    assert snapshots.networks[3].names.tolist() == ["d", "e", "f"]
    assert snapshots.notes == ("Windows without links are skipped: 2.",)
    assert len(time_windows(timed(np.arange(1000.0))).networks) == 50


def test_windows_follow_the_calendar_and_drop_a_partly_filled_end():
    links = timed(pd.date_range("2024-01-01 09:00", "2024-04-03", freq="h").to_numpy())
    months = time_windows(links, "1 month")
    assert months.labels == ("2024-01-01", "2024-02-01", "2024-03-01") and "last window" in months.notes[0]
    assert months.networks[1].weights.sum() == 29 * 24
    assert time_windows(links, "1d").labels[:2] == ("2024-01-02", "2024-01-03")
    assert time_windows(links).unit == "window of 1 day"


@pytest.mark.parametrize(
    ("times", "window", "error", "cause"),
    [
        ([1.0, 1.0], None, InputError, "same time"),
        ([1.0, 2.0], "1 day", InputError, "must be a number"),
        ([1.0, 2.0], 1e-9, TooLarge, "longer"),
        ([1.0, 2.0], 50, InputError, "shorter"),
        (np.array(["2024-01-01", "2024-03-01"], "M8[us]"), "7", InputError, "a unit"),
        (np.array(["2024-01-01", "2024-03-01"], "M8[us]"), "1m", InputError, "a unit"),
    ],
)
def test_bad_windows_name_the_cause(times, window, error, cause):
    with pytest.raises(error, match=cause):
        time_windows(timed(times), window)


def test_files_listed_alphabetically_are_ordered_by_number():
    network = steady(0, 1)[0]
    assert file_sequence(dict.fromkeys(["t1", "t10", "t2"], network)).labels == ("t1", "t2", "t10")
    assert file_sequence(dict.fromkeys(["jan", "feb", "mar"], network)).labels == ("jan", "feb", "mar")


def test_a_step_in_which_no_node_changed_can_be_cached(tmp_path):
    pair = change_over_time([nx.path_graph("abcd")] * 2).around()
    for _ in range(2):
        assert Cache(tmp_path).run(Call(node_changes, pair)).to_frame().empty


def test_a_burst_in_a_longer_window_is_not_dated_to_its_first_day():
    change = change_over_time(time_windows(call_log(80, 500, burst=200, day=7, seed=0), "2 days"))
    assert "in the window of 2 days from 2024-03-07." in change.sentence


@pytest.mark.parametrize("zone", ["", "Z", "+09:00", "-0800"])
@pytest.mark.parametrize("form", ["2024-03-{day}T{hour}:30:00{zone}", "{day} March 2024 {hour}:30 {zone}"])
def test_a_day_is_the_day_that_the_file_gives(form, zone):
    times = [form.format(day=day, hour=hour, zone=zone) for day in (14, 15) for hour in ("00", "23")]
    text = "from,to,time\n" + "".join(f"a,{row},{time}\n" for row, time in enumerate(times))
    days = time_windows(read_timed_links(Upload("calls.csv", text.encode())), "1 day")
    assert days.labels == ("2024-03-14", "2024-03-15")
