"""Groups of networks with similar trajectories: the paper's Figure 4 and Table 2."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import charted
from netloupe.core.arrays import Counts, Floats
from netloupe.core.checks import checked_count
from netloupe.core.errors import Undefined
from netloupe.core.result import Result
from netloupe.core.seeds import derived_seed, random_stream
from netloupe.entropy.comparison import drawing
from netloupe.entropy.comparison.results_table import Corpus
from netloupe.entropy.scales import percent

STARTS = 30
CHANCE_DRAWS = 19
LEAST_SEPARATION = 0.5
# Silhouettes take the square of the number of networks, so a large corpus is sampled.
MOST_COMPARED = 500


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TrajectoryClusters(Result):
    """`labels` and the two principal `components` are for the networks at positions `used`.

    Those are the ones with L* at every scale. Clusters are numbered from 1, by rising L* at full size.
    `separation` is the lowest of the clusters' mean silhouettes, and `chance_separation` the highest that
    k-means reaches on 19 sets of points spread evenly over the same range.
    """

    corpus: Corpus
    used: Counts
    labels: Counts
    centres: Floats
    components: Floats
    explained: Floats
    separation: float
    chance_separation: float
    seed: int

    @property
    def distinct(self) -> bool:
        """Whether the clusters stand apart. k-means cuts even one smooth cloud into k pieces."""
        return self.separation > max(self.chance_separation, LEAST_SEPARATION)

    @property
    def sentence(self) -> str:
        networks, k = f"The {len(self.used):,} networks", len(self.centres)
        numbers = f"(lowest silhouette {self.separation:.2f}; chance reaches {self.chance_separation:.2f})"
        if self.distinct:
            return f"{networks} fall into {k} distinct clusters {numbers}."
        return f"{networks} are cut into {k} clusters, but these don't all stand apart {numbers}."

    def composition(self) -> pd.DataFrame:
        """The number of each domain's networks in each cluster."""
        frame = self.to_frame()
        counts = pd.crosstab(frame["domain"], frame["cluster"])
        return counts.add_prefix("cluster ").rename_axis(columns=None).reset_index()

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "name": np.array(self.corpus.names)[self.used],
                "domain": np.array(self.corpus.domains)[self.used],
                "cluster": self.labels,
                "component_1": self.components[:, 0],
                "component_2": self.components[:, 1],
            }
        )

    @charted(
        "entropy-clusters",
        "Clusters of trajectories",
        guide="Each point is a network, and networks with similar trajectories lie close together. The "
        "shape is the cluster that k-means gives it, and the colour is its domain. The axes are the "
        "two directions in which the trajectories differ most. A silhouette is near 1 for a cluster "
        "that stands apart, and near 0 for one that runs into another.",
    )
    def chart(self) -> Chart:
        return drawing.clusters_chart(self)

    @charted(
        "entropy-cluster-composition",
        "Composition of the clusters",
        guide="How many of each domain's networks fall in each cluster. Cluster 1 is the easiest to "
        "compress at full size.",
    )
    def composition_table(self) -> Table:
        courses = (f"{number}: {row[0]:.2f} → {row[-1]:.2f}" for number, row in enumerate(self.centres, 1))
        return Table(
            title="Composition of the clusters",
            sentence=f"Mean L* from 100% to {percent(self.corpus.scales[-1])}. Cluster {'; '.join(courses)}.",
            table=self.composition().rename(columns=str.capitalize),
        )


def trajectory_clusters(corpus: Corpus, k: int = 3, *, seed: int = 0) -> TrajectoryClusters:
    """Group networks by their trajectories of L*.

    With z a trajectory after each scale is z-scored, and c its cluster's centre, k-means minimises::

        Σ ‖z − c‖²

    Parameters
    ----------
    corpus
        The trajectories, such as `netloupe.corpus.analyse` returns.
    k
        The number of clusters.
    seed
        Draws the starts of k-means.

    Returns
    -------
    TrajectoryClusters
        Each network's cluster and first two principal components, and whether the clusters are `distinct`.

    References
    ----------
    "Networks Multiscale Entropy Analysis", Section 4.3, Figure 4 and Table 2.

    Examples
    --------
    >>> import netloupe as nl
    >>> corpus = nl.corpus.analyse(nl.corpus.family_members(["cliques", "random"], 200, 3), workers=1)
    >>> nl.entropy.trajectory_clusters(corpus, 2).labels.tolist()
    [1, 1, 1, 2, 2, 2]
    """
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    k = checked_count(k, "clusters", least=2)
    if len(corpus.scales) < 2:
        raise Undefined("Clustering trajectories needs at least two scales.")
    values = corpus.measure("compression")
    used = np.flatnonzero(np.isfinite(values).all(axis=1))
    values = values[used]
    if (distinct := len(np.unique(values, axis=0))) <= k:
        raise Undefined(
            f"Too few networks: {k} clusters need at least {k + 1} with distinct, whole trajectories, "
            f"and there are {distinct}."
        )
    scores = StandardScaler().fit_transform(values)
    # On so few points, threads only wait for each other, and on a busy machine they wait for minutes.
    with threadpool_limits(1, "openmp"):
        found = KMeans(k, n_init=STARTS, tol=0, random_state=derived_seed(seed, "k-means")).fit_predict(
            scores
        )
        chance_separation = _chance_separation(scores, k, seed)
    centres = np.array([values[found == cluster].mean(axis=0) for cluster in range(k)])
    order = np.argsort(centres[:, 0])
    projection = PCA(2, svd_solver="full").fit(scores)
    return TrajectoryClusters(
        corpus=corpus,
        used=used,
        labels=np.argsort(order)[found] + 1,
        centres=centres[order],
        components=projection.transform(scores),
        explained=projection.explained_variance_ratio_,
        separation=_separation(scores, found),
        chance_separation=chance_separation,
        seed=seed,
    )


def _separation(points: Floats, labels: Counts) -> float:
    from sklearn.metrics import silhouette_samples

    some = np.argsort(labels, kind="stable")[:: -(-len(labels) // MOST_COMPARED)]
    if not 1 < len(np.unique(labels[some])) < len(some):
        return 0.0
    return float(pd.Series(silhouette_samples(points[some], labels[some])).groupby(labels[some]).mean().min())


def _chance_separation(points: Floats, k: int, seed: int) -> float:
    """The points without clusters fill the box that the real ones span along their principal axes."""
    from sklearn.cluster import KMeans

    sides = np.ptp(points @ np.linalg.svd(points, full_matrices=False)[2].T, axis=0)
    shape = CHANCE_DRAWS, max(min(len(points), MOST_COMPARED), k + 1), len(sides)
    means = KMeans(k, n_init=3, random_state=derived_seed(seed, "k-means"))
    draws = random_stream(seed, "no clusters").random(shape) * sides
    return max(_separation(draw, means.fit_predict(draw)) for draw in draws)
