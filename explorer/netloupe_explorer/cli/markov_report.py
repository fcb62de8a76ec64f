"""Markov results as the commands print them: keys for --json, and sentences and tables for people."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from netloupe.markov import Clusters, Modes, Spectra

Report = tuple[dict[str, Any], list["str | pd.DataFrame"]]

TOP = 10
LEADERS = 5


def of_clusters(modes: "Modes", clusters: "Clusters") -> Report:
    import numpy as np
    import pandas as pd

    names = clusters.network.names
    leaders = [", ".join(map(str, names[clusters.members(each)[:LEADERS]])) for each in range(clusters.k)]
    sizes = pd.DataFrame(
        {"cluster": range(clusters.k), "size": np.bincount(clusters.labels), "most linked": leaders}
    )
    data = {
        "clusters": dict(zip(names.tolist(), clusters.labels.tolist(), strict=True)),
        "suggested_clusters": clusters.suggested,
        "dendrogram": {"order": names[clusters.order].tolist(), "cuts": clusters.cuts},
        "modes": modes.to_frame(),
        "notes": [*clusters.network.left_out, *clusters.notes],
    }
    suggested = " or ".join(map(str, clusters.suggested))
    heading = f"Clusters: {clusters.k}." + f" The eigenvalue gap suggests {suggested}." * bool(suggested)
    eigenvalues = modes.to_frame() if modes.frequency.any() else modes.to_frame().drop(columns="frequency")
    return data, [heading, *clusters.network.left_out, *clusters.notes, sizes, "The slow modes:", eigenvalues]


def of_spectra(spectra: "Spectra", asked: float) -> Report:
    orders = {f"{order:g}": order for order in spectra.orders}
    ranking = spectra.to_frame()
    data: dict[str, Any] = {
        "renyi": {name: spectra.curve(order) for name, order in orders.items()},
        "renyi_rows": {name: spectra.curve(order, "rows") for name, order in orders.items()},
        "expansion": {side: spectra.expansion(side) for side in ("columns", "rows")},
        "ranking": dict(zip(ranking["node"].tolist(), ranking["rank"].tolist(), strict=True)),
        "a": spectra.time,
        "sampled": spectra.sampled,
    }
    heading = f"Nodes by Rényi entropy at a = {spectra.time:.4g}"
    if spectra.time < asked:
        heading += f", the cap for a series cut after {spectra.separation} steps"
    if spectra.sampled:
        data["renyi_band"] = {name: spectra.band(order) for name, order in orders.items()}
        heading += f", among {len(spectra.nodes):,} sampled ones"
    shown = ranking if spectra.network.directed else ranking.loc[:, ~ranking.columns.str.startswith("rows")]
    return data, [f"{heading}:", shown.head(TOP)]


def node_table(modes: "Modes", clusters: "Clusters", spectra: "Spectra") -> "pd.DataFrame":
    """In the dendrogram's order. Nodes outside a sample have no entropies."""
    import pandas as pd

    entries = pd.DataFrame(modes.coordinates()[clusters.order]).add_prefix("mode_")
    return clusters.to_frame().join(entries).merge(spectra.to_frame(), how="left", on="node")
