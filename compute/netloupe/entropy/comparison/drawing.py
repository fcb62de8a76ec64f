"""Drawing many networks' trajectories and their clusters. A pick reports a network's place in the corpus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from netloupe.charts.chart import Area, Axis, Chart, Line, Mark, Points, Table
from netloupe.charts.palette import CATEGORICAL, MUTED, category_colours
from netloupe.core.arrays import Array
from netloupe.entropy.drawing import kept_axis
from netloupe.entropy.measures import MEASURES
from netloupe.entropy.scales import percent

if TYPE_CHECKING:
    from netloupe.entropy.comparison.clusters import TrajectoryClusters
    from netloupe.entropy.comparison.results_table import Corpus

MARKERS: tuple[Literal["circle", "square", "triangle", "diamond", "star", "ring"], ...] = (
    *("circle", "square", "triangle", "diamond", "star", "ring"),
)
MOST_THIN_LINES = 600


def domain_colours(corpus: Corpus) -> dict[str, str]:
    """In order of first appearance, so that adding networks changes no colour."""
    domains = list(dict.fromkeys(corpus.domains))
    return dict(zip(domains, category_colours(np.arange(len(domains))).tolist(), strict=True))


def domain_keys(corpus: Corpus) -> dict[str, str]:
    return dict(list(domain_colours(corpus).items())[: len(CATEGORICAL)])


def network_points(corpus: Corpus, networks: Array, x: Array, y: Array, **style: object) -> Points:
    colours, domains = domain_colours(corpus), np.array(corpus.domains)[networks]
    hover = {
        "": np.array(corpus.names)[networks],
        "Domain": domains,
        "Nodes": corpus.values["nodes"][networks, 0],
    }
    colour = [colours[domain] for domain in domains]
    return Points(x, y, colour=colour, alpha=0.85, hover=hover, ids=networks, **style)  # type: ignore[arg-type]


def groups_chart(
    title: str, corpus: Corpus, measure: str, chosen: Array, groups: Array, colours: dict[str, str]
) -> Chart:
    values, x = corpus.measure(measure), 100 * np.array(corpus.scales)
    behind: list[Mark] = []
    means: list[Mark] = []
    changes = {}
    for group, colour in colours.items():
        members = chosen[groups[chosen] == group]
        if not len(members):
            continue
        table = pd.DataFrame(values[members])
        mean, spread = table.mean().to_numpy(), table.std().to_numpy()
        if len(chosen) <= MOST_THIN_LINES:
            each = np.c_[values[members], np.full(len(members), np.nan)].ravel()
            behind.append(
                Line(np.tile(np.r_[x, np.nan], len(members)), each, colour=colour, width=1, alpha=0.25)
            )
        else:
            behind.append(Area.band(x, mean - spread, mean + spread, colour=colour, alpha=0.12))
        label = f"{group} ({len(members):,})" if len(means) < len(CATEGORICAL) else ""
        means.append(Line(x, mean, colour=colour, width=2.5, dots=True, label=label))
        changes[group] = mean[-1] - mean[0]
    known = pd.Series(changes).dropna()
    sentence = f"{MEASURES[measure]} is undefined at {percent(corpus.scales[-1])} for these networks."
    if len(known):
        most = known.abs().idxmax()
        sentence = _largest_change(MEASURES[measure], corpus.scales[-1], most, known[most])
    return Chart(
        title=title,
        sentence=sentence,
        x=kept_axis(corpus.scales),
        y=Axis(f"Entropy {MEASURES[measure]}"),
        marks=[*behind, *means],
        table=corpus.mean_trajectories(measure),
    )


def _largest_change(measure: str, scale: float, group: object, change: float) -> str:
    if abs(change) < 0.05:
        return f"Every group's mean {measure} ends within 0.05 of where it began."
    trend = f"it {'rises' if change > 0 else 'falls'} by {abs(change):.2f}"
    return f"Down to {percent(scale)}, the mean {measure} changes most for {group}: {trend}."


def clusters_chart(clusters: TrajectoryClusters) -> Chart:
    corpus = clusters.corpus
    marks: list[Mark] = []
    for number in range(1, len(clusters.centres) + 1):
        inside, marker = clusters.labels == number, MARKERS[(number - 1) % len(MARKERS)]
        x, y = clusters.components[inside].T
        marks.append(network_points(corpus, clusters.used[inside], x, y, marker=marker, size=9))
        marks.append(Points([], [], marker=marker, colour=MUTED, label=f"Cluster {number}"))
    first, second = np.nan_to_num(clusters.explained)
    return Chart(
        title="Clusters of trajectories",
        sentence=clusters.sentence,
        x=Axis(f"Component 1 ({first:.0%})"),
        y=Axis(f"Component 2 ({second:.0%})"),
        marks=marks,
        keys=domain_keys(corpus),
        table=clusters.to_frame(),
    )


def networks_table(corpus: Corpus, example: bool) -> Table:
    """The files that failed come first, so that they are seen; then the corpus, in order."""
    table = pd.DataFrame({"Network": corpus.names, "Domain": corpus.domains})
    if len(corpus):
        for name in ("nodes", "links"):
            table[name.capitalize()] = pd.array(corpus.values[name][:, 0].round(), "Int64")
        for name in (name for name in MEASURES if name in corpus.values):
            table[MEASURES[name]] = corpus.values[name][:, 0]
    sentence = f"Networks measured: {len(corpus):,}. Entropies are at full size."
    if example:
        sentence = f"An example, which gives way to the networks that you add. {sentence}"
    if corpus.failures:
        failed = pd.DataFrame({"Network": list(corpus.failures), "Problem": list(corpus.failures.values())})
        table = pd.concat([failed, table], ignore_index=True)[[*table, "Problem"]].fillna({"Problem": ""})
        sentence = f"Failed: {len(failed):,}, listed first. {sentence}"
    return Table(title="Networks", sentence=sentence, table=table)
