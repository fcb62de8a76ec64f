"""How the mean degree flows from layer to layer, and where that puts a network in the (γ, β) plane."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netloupe.charts.chart import Axis, Chart, Line
from netloupe.charts.layers import by_layer, series
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, MUTED, ORANGE
from netloupe.core.arrays import Floats
from netloupe.core.errors import Undefined
from netloupe.core.progress import Progress, reporting, stage
from netloupe.core.result import Result
from netloupe.geometry.flow.phase_diagram import phase_diagram
from netloupe.geometry.link_laws import Congruency, congruency, sampling_note
from netloupe.geometry.renormalization import Shell
from netloupe.structure.curves.comparable import MOST_DENSITY
from netloupe.structure.curves.degree_curves import LayerCurves, layer_curves
from netloupe.structure.layerwise import columns_by_layer
from netloupe.structure.power_law import PowerLaw, degree_power_law

SPARSE_DENSITY = 0.05
_SATURATED_DENSITY = 0.2
# A measured ν within this of 0 changes ⟨k⟩ by under 4% in a step of 2.
_STEADY = 0.05


def predicted_nu(gamma: ArrayLike, beta: ArrayLike) -> Floats:
    """The exponent of the mean degree's flow, ⟨k⟩′ = r^ν ⟨k⟩, in an infinite S¹ network.

    From the paper's Eqs. 5 and 6::

        ν = max(2/(γ − 1), 2/β) − 1

    A step creates no link, so ν is at most 1. That is its value for γ ≤ 2 and for β ≤ 1.

    Parameters
    ----------
    gamma, beta
        Numbers, or arrays that broadcast. γ = ∞ stands for equal hidden degrees.

    Returns
    -------
    numpy.ndarray
        ν. It is above 0 in phase I, and below 0 in phase II.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Eqs. 5 and 6.

    Examples
    --------
    >>> import netloupe as nl
    >>> float(nl.geometry.predicted_nu(5, 4))
    -0.5
    """
    return np.asarray(2 / np.maximum(np.minimum(np.subtract(gamma, 1), beta), 1) - 1)


def phase_name(gamma: float, beta: float) -> str:
    """Such as "phase I, γ-dominated". Phase I flows to a complete graph, and phase II to a ring."""
    nu = predicted_nu(gamma, beta)
    parts = [
        "phase I" if nu > 0 else "phase II" if nu < 0 else "neither phase (ν = 0)",
        "γ-dominated" if gamma - 1 < beta else "β-dominated",
    ]
    if np.isfinite(gamma) and (gamma - 1) / 2 > beta:
        parts.append("region III")
    return ", ".join(parts)


def flow_exponent(values: ArrayLike, r: int) -> Floats:
    """The least-squares exponent x in value ∝ r^(x·layer). Layers run along the first axis."""
    logs = np.log(values)
    layer = np.arange(len(logs)) - (len(logs) - 1) / 2
    return np.asarray(np.tensordot(layer, logs, 1) / (layer @ layer * np.log(r)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DegreeFlow(Result):
    """⟨k⟩ and clustering by layer, with three values of the exponent ν.

    `measured_nu` is fitted to the first `fitted_layers` layers, and `finite_size_nu` to the mean degree that
    the model expects of the same layers, 2Σp/N. `predicted_nu` is the limit of large N. It needs a γ,
    as `phase` does. `expected_error` is the standard error of 2Σp/N in layers whose far pairs are sampled,
    and else 0.
    """

    r: int
    beta: float
    power_law: PowerLaw
    nodes: tuple[int, ...]
    mean_degree: Floats
    expected_mean_degree: Floats
    expected_error: Floats
    mean_clustering: Floats
    fitted_layers: int

    @property
    def gamma(self) -> float | None:
        """The fitted γ; None if the network is too small, or its degrees have no heavy tail."""
        return self.power_law.gamma

    @property
    def gamma_range(self) -> tuple[float, float]:
        """γ less and plus two standard errors; NaN without a γ."""
        gamma, error = self.gamma or math.nan, self.power_law.gamma_error or math.nan
        return gamma - 2 * error, gamma + 2 * error

    @property
    def density(self) -> Floats:
        """The share of pairs that are linked in each layer."""
        return np.asarray(self.mean_degree / (np.array(self.nodes) - 1))

    @property
    def saturated(self) -> bool:
        """Whether even layer 1 is so dense that its size, more than the flow, sets its mean degree."""
        return bool(self.density[1] > _SATURATED_DENSITY)

    @property
    def measured_nu(self) -> float:
        return float(flow_exponent(self.mean_degree[: self.fitted_layers], self.r))

    @property
    def finite_size_nu(self) -> float:
        return float(flow_exponent(self.expected_mean_degree[: self.fitted_layers], self.r))

    @property
    def predicted_nu(self) -> float:
        return math.nan if self.gamma is None else float(predicted_nu(self.gamma, self.beta))

    @property
    def phase(self) -> str | None:
        return None if self.gamma is None else phase_name(self.gamma, self.beta)

    @property
    def trend(self) -> int | None:
        """1 if the layers grow denser, −1 if sparser, and 0 if neither. None if they are `saturated`."""
        if self.saturated:
            return None
        return int(np.sign(self.measured_nu)) if abs(self.measured_nu) > _STEADY else 0

    @property
    def follows_prediction(self) -> bool | None:
        """Whether the trend is one that γ and β allow. None if there is no trend or no γ."""
        if self.trend is None or self.gamma is None:
            return None
        highest, lowest = predicted_nu(self.gamma_range, self.beta)
        # At a finite size, ν is up to 0.2 from the limit.
        near = lowest - 0.2 < self.measured_nu < highest + 0.2
        return bool(near or self.trend in (np.sign(highest), np.sign(lowest)))

    @property
    def headline(self) -> str:
        return {
            None: "Too small or too dense to show a trend",
            1: "Zooming out makes it denser",
            0: "Zooming out keeps its mean degree",
            -1: "Zooming out makes it sparser",
        }[self.trend]

    @property
    def trend_sentence(self) -> str:
        last = self.fitted_layers - 1
        return (
            f"A node has {self.mean_degree[0]:.1f} links on average, and a supernode of layer {last} has "
            f"{self.mean_degree[last]:.1f}."
        )

    @property
    def phase_sentence(self) -> str:
        if self.gamma is None:
            return f"The network has β = {self.beta:.2f} but no γ, so it has no place among the phases."
        nearest = "" if self.power_law.fits else " (of the nearest power law)"
        text = (
            f"With γ = {self.gamma:.2f}{nearest} and β = {self.beta:.2f}, the model puts it in {self.phase}."
        )
        if np.prod(predicted_nu(self.gamma_range, self.beta)) < 0:
            text += " But γ is too uncertain to tell phase I from phase II."
        elif self.predicted_nu:
            text += (
                f" There, zooming out leads to {'a complete graph' if self.predicted_nu > 0 else 'a ring'}."
            )
        if self.follows_prediction is False:
            text += f" Its layers don't follow that: they have ν = {self.measured_nu:.2f}."
        return text

    @property
    def sentence(self) -> str:
        return self._growth_sentence + sampling_note(
            "the model's line", self.expected_mean_degree, self.expected_error
        )

    @property
    def _growth_sentence(self) -> str:
        if self.saturated:
            return (
                f"The mean degree goes from {self.mean_degree[0]:.3g} to {self.mean_degree[1]:.3g} in the "
                f"first step. With {self.density[1]:.0%} of pairs linked it has little room to grow, so ν "
                "means little."
            )
        limit = "" if self.gamma is None else f", and {self.predicted_nu:.2f} at infinite size"
        return (
            f"Up to layer {self.fitted_layers - 1}, each step multiplies the mean degree by "
            f"{self.r**self.measured_nu:.2f} (ν = {self.measured_nu:.2f}). The model expects "
            f"ν = {self.finite_size_nu:.2f} at this size{limit}."
        )

    def to_frame(self) -> pd.DataFrame:
        return columns_by_layer(
            self, "nodes", "mean_degree", "expected_mean_degree", "expected_error", "mean_clustering"
        )

    @charted(
        "mean-degree",
        "Mean degree",
        guide="How many links a node has, on average, as neighbours merge. Each step multiplies it by r to "
        "the power ν, so it rises if ν is above 0. The model's line comes from this network's own "
        "coordinates, and the dashed one from γ and β alone. Every line falls in the end, when a layer runs "
        "out of nodes to link to.",
    )
    def mean_degree_chart(self) -> Chart:
        expected, fitted = self.expected_mean_degree, np.arange(self.fitted_layers)
        marks = [
            series(self.mean_degree, BLUE, "Measured"),
            Line(range(len(expected)), expected, colour=ORANGE, width=1.5, label="Model"),
        ]
        if self.gamma is not None:
            limit = self.mean_degree[0] * float(self.r) ** (self.predicted_nu * fitted)
            marks.append(Line(fitted, limit, colour=MUTED, dash="dashed", width=1.5, label="Infinite size"))
        y = Axis("Mean degree ⟨k⟩", log=True)
        return by_layer(DegreeFlow.mean_degree_chart.title, self.sentence, y, marks, self.to_frame())

    @charted(
        "phase",
        "Phase diagram",
        guide="Two numbers decide where zooming out leads: γ, which is lower the larger the hubs are, and β, "
        "which is higher the more local the links are. In phase I the layers grow denser, and in phase II "
        "they thin to a ring. Above the dashed line γ sets the pace, and below it β does. In region III the "
        "degrees lose their power law. The bar through the star is γ ± 2 standard errors.",
    )
    def phase_chart(self) -> Chart:
        return phase_diagram(self)

    @charted(
        "mean-clustering",
        "Mean clustering",
        guide="How often two neighbours of a node are linked, averaged over nodes with two links or more. In "
        "the S¹ model this depends on β, which merging keeps, so it stays flat until a layer is nearly "
        "complete. A random graph would follow the dashed line.",
    )
    def mean_clustering_chart(self) -> Chart:
        density = self.density
        last = max(int(np.cumprod(density <= MOST_DENSITY).sum()) - 1, 1)
        kept = self.mean_clustering[: last + 1]
        sentence = (
            f"Up to layer {last}, two neighbours of a node are linked between {kept.min():.0%} and "
            f"{kept.max():.0%} of the time."
        )
        marks = [
            series(self.mean_clustering, BLUE, "Measured"),
            Line(
                range(len(density)),
                density,
                colour=MUTED,
                dash="dashed",
                width=1.5,
                label="Share of pairs linked",
            ),
        ]
        y = Axis("Mean clustering ⟨c⟩", range=(-0.03, 1.03))
        return by_layer(DegreeFlow.mean_clustering_chart.title, sentence, y, marks, self.to_frame())


@reporting
def degree_flow(layers: Shell, *, seed: int = 0, progress: Progress | None = None) -> DegreeFlow:
    """How the mean degree flows through the layers, and the network's phase.

    ν is fitted to::

        ⟨k⟩′ = r^ν ⟨k⟩

    Only layers with at most 5% of their pairs linked count, since a layer can't grow past a complete graph.

    Parameters
    ----------
    layers
        The result of `renormalize`, with two layers or more.
    seed
        Starts the test of the degrees' power law.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    DegreeFlow
        ⟨k⟩ and clustering by layer, ν measured and predicted, and the phase.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric
    renormalization", Nature Physics 14, 583 (2018), Eqs. 5 and 6, and Figure 3.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.geometry.degree_flow(nl.renormalize(nl.generate_s1(2000, gamma=2.5, beta=3))).phase
    'phase I, γ-dominated'
    """
    with stage(0, 0.3):
        curves = layer_curves(layers)
    with stage(0.3, 0.8):
        laws = congruency(layers)
    with stage(0.8, 1):
        return degree_flow_from(layers, curves, laws, degree_power_law(layers[0], seed=seed))


def degree_flow_from(layers: Shell, curves: LayerCurves, laws: Congruency, power_law: PowerLaw) -> DegreeFlow:
    """`degree_flow`, from parts that are already computed."""
    if len(layers) < 2:
        raise Undefined("A flow needs two layers or more, and there is only layer 0.")
    nodes = np.array([network.node_count for network in layers.layers])
    mean_degree = np.array([network.mean_degree for network in layers.layers])
    sparse_layers = int(np.cumprod(mean_degree <= SPARSE_DENSITY * (nodes - 1)).sum())
    return DegreeFlow(
        r=layers.r,
        beta=layers.embeddings[0].beta,
        power_law=power_law,
        nodes=tuple(nodes.tolist()),
        mean_degree=mean_degree,
        expected_mean_degree=np.array([2 * law.expected_links.sum() for law in laws.layers]) / nodes,
        expected_error=np.array([2 * law.expected_links_error for law in laws.layers]) / nodes,
        mean_clustering=np.array([layer.mean_clustering for layer in curves.layers]),
        fitted_layers=max(sparse_layers, 2),
    )
