"""How far a map can be trusted, judged by a second fit that doesn't see some of the links.

Angles fitted to a random network also put its links close together, so a good likelihood proves little.
Links that the fit never saw can't be flattered in that way.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Chart
from netloupe.charts.method import charted
from netloupe.core.arrays import Floats, Indices
from netloupe.core.memory import require_memory
from netloupe.core.network import Network
from netloupe.core.progress import Progress, report, reporting, stage
from netloupe.core.result import Result
from netloupe.core.seeds import derived_seed, random_stream
from netloupe.geometry.embedding.fitting import embed, embedding_bytes
from netloupe.geometry.embedding.inverse_temperature import HIGHEST_INFERRED, inferred_beta
from netloupe.geometry.fit.grades import ADVICE, NO_ORDER, SAME_ORDER, Grade, beta_differs, graded
from netloupe.geometry.fit.hidden_links import FEWEST_HIDDEN, links_to_hide, shorter_shares
from netloupe.geometry.fit.node_marks import ANGLE_TICKS, node_points
from netloupe.geometry.generator import draw_network
from netloupe.geometry.model import Embedding, angle_between, check_embedding, on_circle
from netloupe.geometry.pairs.sums import expected_degrees
from netloupe.geometry.placement import placed_on, with_beta
from netloupe.geometry.renormalization import angular_rank
from netloupe.structure.clustering import mean_clustering

_MOST_TESTED = 50_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trust(Result):
    """A map's `grade`, and the measurements behind it. Some are NaN if too few links can be hidden.

    Attributes
    ----------
    second_theta
        The second map's angles, turned and mirrored to match.
    clustering, clustering_beta
        The mean clustering, and the β inferred from it, which a fixed or given β may differ from.
    predicted, predicted_error
        How often a hidden link is shorter on the second map than an unlinked pair of similar degrees, and the
        standard error. Chance gives 0.5.
    fitted
        The same share for the same links, on the map being judged.
    link_length
        The links' mean angle, divided by that in a network drawn from the model at the inferred β.
    span_ratio, hidden_span_ratio
        How many times as many nodes a link passes on this map as on the second: the geometric mean over all
        links, and over the hidden ones.
    degree_misfit
        The gaps between degrees and expected degrees that chance can't explain, as a share of all link ends.
    kappa_correlation
        The correlation of ln κ with the degree. It is negative if hubs lie on the rim of the disc.
    """

    embedding: Embedding
    second_theta: Floats
    clustering: float
    clustering_beta: float
    hidden_links: int
    predicted: float
    predicted_error: float
    fitted: float
    link_length: float
    span_ratio: float
    hidden_span_ratio: float
    degree_misfit: float
    kappa_correlation: float
    seed: int

    @property
    def disagreement(self) -> float:
        """The mean angle, in radians, between a node's places on the two maps."""
        return float(angle_between(self.embedding.theta, self.second_theta).mean())

    @property
    def grade(self) -> Grade:
        return graded(self)[0]

    @property
    def advice(self) -> str:
        """The grade in a few words, such as "Trust the map"."""
        return ADVICE[self.grade]

    @property
    def reason(self) -> str:
        """Why the map gets its grade, as a sentence."""
        return graded(self)[1]

    @property
    def details(self) -> str:
        """The numbers behind the grade, and what depends on the seed."""
        sentences = []
        if self.grade != "untested":
            sentences.append(
                f"A link hidden from a second fit is shorter than an unlinked pair {self.predicted:.0%} of "
                "the time, where chance gives 50%."
            )
        if beta_differs(self):
            inferred, used = self.clustering_beta, self.embedding.beta
            sentences.append(f"The clustering gives β = {inferred:.2f}, not the {used:.2f} in use.")
        elif self.clustering_beta >= HIGHEST_INFERRED:
            sentences.append("The network has more triangles than the model at any β, so β is only “large”.")
        sentences.append("Which nodes share a block depends on the seed: another gives other supernodes.")
        return " ".join(sentences)

    @property
    def sentence(self) -> str:
        """The grade and its grounds, in plain words."""
        order = [] if self.grade in ("none", "untested", "poor coordinates") else [self._order_sentence]
        return " ".join([f"{self.advice}.", self.reason, *order, self.details])

    @property
    def _order_sentence(self) -> str:
        apart = f"{self.disagreement:.2f} rad apart on average, where chance gives 1.57"
        if self.disagreement < SAME_ORDER:
            return f"Two fits agree on the order round the circle ({apart})."
        if self.disagreement < NO_ORDER:
            return f"Two fits put some regions in another order round the circle ({apart})."
        return f"Two fits hardly agree on the order round the circle ({apart})."

    def to_frame(self) -> pd.DataFrame:
        names = (
            *(
                "grade",
                "clustering",
                "clustering_beta",
                "hidden_links",
                "predicted",
                "predicted_error",
                "fitted",
            ),
            *("disagreement", "link_length", "span_ratio", "hidden_span_ratio", "degree_misfit"),
            "kappa_correlation",
        )
        return pd.DataFrame([{name: getattr(self, name) for name in names}])

    @charted(
        "second-fit",
        "A second fit",
        guide="Would the same map be found again? Each dot is a node: its angle on this map, against its "
        "angle on a map fitted afresh without a tenth of the links. One diagonal means that the orders "
        "agree. Short pieces mean that regions hold together, but could lie in another order. A cloud means "
        "that the angles are noise.",
    )
    def chart(self, *, labels: pd.Index | None = None, selection: Sequence[int] = ()) -> Chart:
        """`labels` names the nodes of the loaded network, and `selection` has positions in it."""
        network, theta = self.embedding.network, self.embedding.theta
        return Chart(
            title=Trust.chart.title,
            sentence=self._order_sentence,
            x=Axis("Angle θ on this map", ticks=ANGLE_TICKS),
            y=Axis("Angle θ on the second map", ticks=ANGLE_TICKS),
            marks=node_points(network, theta, self.second_theta, labels, selection),
            table=pd.DataFrame({"name": network.names, "theta": theta, "second_theta": self.second_theta}),
        )


@reporting
def map_trust(embedding: Embedding, *, seed: int = 0, progress: Progress | None = None) -> Trust:
    """Grade a map: hide a tenth of the links, embed the rest afresh, and compare.

    The second map's score is::

        P(a hidden link is shorter than an unlinked pair of similar degrees)

    It shows whether the network has a geometry. The map being judged must also place the links about as
    well as the second one does, and its κ, μ and β must give the network's degrees and clustering.

    Parameters
    ----------
    embedding
        Fitted or given coordinates. Only the largest component is judged.
    seed
        Starts every random draw.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Trust
        The `grade`, its `sentence`, and the measurements behind them.

    References
    ----------
    The test and its grades are netloupe's own; the method page on embedding gives the grounds for each limit.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.geometry.map_trust(nl.generate_s1(500, beta=2.5)).grade
    'good'
    """
    check_embedding(embedding, "Testing a map")
    links = embedding.network.link_count
    require_memory(embedding_bytes(embedding.network) + 30 * links, task="Testing the map", size=links)
    if embedding.network.core.node_count < embedding.network.node_count:
        embedding = placed_on(embedding, embedding.network.core)
    core, random = embedding.network.core, random_stream(seed, "hidden links")
    report(0, "Hiding links")
    sources, targets, _ = core.links()
    hidden = links_to_hide(core, random)
    rest = Network.from_links(sources[~hidden], targets[~hidden], names=core.node_count)
    with stage(0, 0.05):
        beta = inferred_beta(core)
    with stage(0.05, 0.9):
        second = embed(rest, seed=derived_seed(seed, "second fit"), beta=beta).theta
    with stage(0.9, 0.9):
        model = embedding if embedding.beta == beta else with_beta(embedding, beta)
        drawn = draw_network(model, derived_seed(seed, "link length"))
    with stage(0.9, 1):
        misfit = _degree_misfit(core.degree, expected_degrees(embedding))
    tested = random.permutation(np.flatnonzero(hidden))[:_MOST_TESTED]
    maps = second, embedding.theta
    predicted, fitted = shorter_shares(core, sources[tested], targets[tested], maps, random)
    log_ratio = np.log(_spans(embedding.theta, sources, targets) / _spans(second, sources, targets))
    enough = len(predicted) >= FEWEST_HIDDEN
    with stage(1, 1):
        clustering = mean_clustering(core)
    return Trust(
        embedding=embedding,
        second_theta=aligned_angles(second, embedding.theta),
        clustering=clustering,
        clustering_beta=beta,
        hidden_links=int(hidden.sum()),
        predicted=float(predicted.mean()) if enough else math.nan,
        predicted_error=float(predicted.std(ddof=1) / math.sqrt(len(predicted))) if enough else math.nan,
        fitted=float(fitted.mean()) if enough else math.nan,
        link_length=_mean_length(core, embedding.theta) / _mean_length(drawn, embedding.theta),
        span_ratio=math.exp(log_ratio.mean()),
        hidden_span_ratio=math.exp(log_ratio[hidden].mean()) if enough else math.nan,
        degree_misfit=misfit,
        kappa_correlation=_correlation(np.log(embedding.kappa), core.degree),
        seed=seed,
    )


def aligned_angles(theta: Floats, reference: Floats) -> Floats:
    """Angles after the rotation and reflection that bring them closest to others.

    The model sees only differences of angles, so two maps must be aligned before they are compared::

        θ′ = ±θ − arg Σ exp(i(±θ − reference))

    Parameters
    ----------
    theta, reference
        The same nodes' angles on two maps, in radians.

    Returns
    -------
    numpy.ndarray
        `theta`, aligned, in [0, 2π).

    References
    ----------
    The alignment is netloupe's own.

    Examples
    --------
    >>> import netloupe as nl
    >>> theta = nl.generate_s1(100).theta
    >>> bool(abs(nl.geometry.aligned_angles(1 - theta, theta) - theta).max() < 1e-9)
    True
    """
    turned = [sign * theta - np.angle(np.exp(1j * (sign * theta - reference)).sum()) for sign in (1, -1)]
    return min(map(on_circle, turned), key=lambda angles: angle_between(angles, reference).sum())


def _mean_length(network: Network, theta: Floats) -> float:
    sources, targets, _ = network.links()
    return max(float(angle_between(theta[sources], theta[targets]).sum()) / max(len(sources), 1), 1e-12)


def _spans(theta: Floats, sources: Indices, targets: Indices) -> Indices:
    """How many places apart each link's ends are in the order round the circle."""
    rank = angular_rank(theta)
    apart = np.abs(rank[sources] - rank[targets])
    return np.asarray(np.minimum(apart, len(theta) - apart))


def _degree_misfit(degree: Indices, expected: Floats) -> float:
    """A degree drawn from the model is nearly always within two Poisson deviations of the expected one."""
    beyond_chance = np.abs(expected - degree) - 2 * np.sqrt(np.maximum(expected, degree))
    return float(beyond_chance.clip(0).sum() / degree.sum())


def _correlation(first: Floats, second: Indices) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0
