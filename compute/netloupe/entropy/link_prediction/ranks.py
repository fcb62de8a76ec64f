"""Leave-one-out link prediction: where each link ranks when it is hidden, and the entropy of those ranks."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from netloupe.core.arrays import Counts, Floats
from netloupe.core.errors import InputError, Undefined
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting, stage
from netloupe.core.result import Result
from netloupe.entropy.link_prediction.counting import exact_counts
from netloupe.entropy.link_prediction.histogram import (
    candidate_count,
    entropy_bits,
    rank_histogram,
    tied_ranks,
)
from netloupe.entropy.link_prediction.sampling import Estimate, sampled_counts
from netloupe.entropy.link_prediction.scores import Scores, link_scores

Predictor = Literal["adamic_adar", "jaccard"]

PREDICTORS: dict[Predictor, str] = {"adamic_adar": "Adamic–Adar", "jaccard": "Jaccard"}
# Exact ranks follow the two-hop paths, and a node of degree k is the middle of k² of them.
EXACT_PATHS = 40_000_000
SAMPLED_PATHS = 20_000_000
# A sample costs as much as this many paths for each link, so with fewer it saves nothing.
SAMPLING_PATHS_PER_LINK = 100
# An estimate with a larger error than this, in bits, gives way to the exact count if that is affordable.
LARGEST_ERROR, AFFORDABLE_PATHS = 0.03, 1_000_000_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinkRanks(Result):
    """Link i of `network.links()`, once hidden, ties for the ranks from `best[i]` to `worst[i]`.

    `histogram` is the share of links in each of N//2 equal bins of rank; a link spreads evenly over its tie.
    `entropy` is H = −Σ p log₂ p over the bins. When `sampled`, the ranks are estimates, H is corrected for
    the bias that their noise gives it, and H ± 2 `error` covers the exact value 95% of the time.
    """

    network: Network
    predictor: Predictor
    best: Counts
    worst: Counts
    histogram: Floats
    entropy: float
    sampled: bool
    error: float
    seed: int

    def to_frame(self) -> pd.DataFrame:
        sources, targets, _ = self.network.links()
        names = self.network.names
        return pd.DataFrame(
            {"source": names[sources], "target": names[targets], "best": self.best, "worst": self.worst}
        )


@reporting
def link_ranks(
    graph: NetworkLike,
    predictor: Predictor = "adamic_adar",
    *,
    exact_paths: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> LinkRanks:
    """Hide each link in turn, score every unlinked pair of what remains, and find the link's rank.

    With Γu the neighbours of u, and k the degree::

        adamic_adar = Σ 1/ln k, over the nodes of Γu ∩ Γv
        jaccard = |Γu ∩ Γv| / |Γu ∪ Γv|

    Parameters
    ----------
    graph
        Any network. Direction and weights are ignored.
    predictor
        "adamic_adar" or "jaccard".
    exact_paths
        Exact ranks follow at most Σk² two-hop paths. Past this many, ranks are estimated from a sample. By
        default they are estimated only where that is quicker and accurate, or past a billion paths.
    seed
        Chooses that sample.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    LinkRanks
        Each link's best and worst rank among its ties, their histogram and its entropy.

    References
    ----------
    "Networks Multiscale Entropy Analysis", Section 3.3. The scores are in Appendix A.2, without numbers.

    Examples
    --------
    >>> import netloupe as nl
    >>> ranks = nl.entropy.link_ranks(nl.structure.generate_family("cliques", 80))
    >>> int((ranks.worst == 1).sum())  # every link inside a clique ranks first
    280
    """
    network = as_network(graph).simple
    check_predictor(predictor)
    if reason := why_unranked(network):
        raise Undefined(reason)
    links = network.link_count
    require_memory(400 * links + 80 * network.node_count, task="Link prediction", size=links)
    with stage(0, 0.1):
        scores = link_scores(network, predictor == "jaccard")
    with stage(0.1, 0.3):
        estimate = _estimate(network, scores, exact_paths, seed)
    with stage(0.3, 1):
        counts, bias, error = estimate or Estimate(exact_counts(scores))
    best, worst = np.empty((2, links), np.int64)
    best[scores.order], worst[scores.order] = ties = tied_ranks(network, scores, counts)
    histogram = rank_histogram(network, *ties)
    return LinkRanks(
        network=network,
        predictor=predictor,
        best=best,
        worst=worst,
        histogram=histogram,
        entropy=float(np.clip(entropy_bits(histogram) - bias, 0, np.log2(len(histogram)))),
        sampled=estimate is not None,
        error=error,
        seed=seed,
    )


def _estimate(network: Network, scores: Scores, exact_paths: float | None, seed: int) -> Estimate | None:
    """None if the ranks are to be counted exactly."""
    paths = float(scores.paths.sum())
    limit = EXACT_PATHS + SAMPLING_PATHS_PER_LINK * network.link_count if exact_paths is None else exact_paths
    if paths <= limit:
        return None
    estimate = sampled_counts(network, scores, min(SAMPLED_PATHS, limit) / paths, seed)
    too_rough = exact_paths is None and estimate.error > LARGEST_ERROR and paths <= AFFORDABLE_PATHS
    return None if too_rough else estimate


def check_predictor(predictor: str) -> None:
    if predictor not in PREDICTORS:
        raise InputError(f"The predictor must be 'adamic_adar' or 'jaccard', not {predictor!r}.")


def why_unranked(network: Network) -> str | None:
    """The reason that an undirected network has no link-prediction entropy, if there is one."""
    if not network.link_count:
        return "There are no links to predict."
    if network.node_count < 4:
        return "Link prediction needs at least 4 nodes, to have two bins of rank."
    if candidate_count(network) == 1:
        return "Every pair is linked, so a hidden link has no rivals."
    return None
