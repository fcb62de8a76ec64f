"""A network's coordinates in the S¹ model."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart
from netloupe.charts.picture.layout import Layout, Style
from netloupe.charts.picture.pictured import Pictured
from netloupe.core.arrays import Floats, Indices
from netloupe.core.checks import checked_number
from netloupe.core.errors import InputError
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.network import Network, NetworkLike
from netloupe.core.result import Result

if TYPE_CHECKING:
    from netloupe.charts.picture.scene import Scene

Effort = Literal["standard", "thorough"]

# Past these, powers of κ leave the range of floating-point numbers.
LOWEST_BETA, HIGHEST_BETA = 0.1, 30.0


def checked_beta(beta: object) -> float:
    return checked_number(beta, "β", LOWEST_BETA, HIGHEST_BETA)


def on_circle(angles: Floats) -> Floats:
    """The same angles in [0, 2π). The second pass is for tiny negative ones, which round up to 2π."""
    return np.asarray(angles % math.tau % math.tau)


def angle_between(first: Floats, second: Floats) -> Floats:
    """The shorter way round, for angles in [0, 2π)."""
    return np.asarray(np.pi - np.abs(np.pi - np.abs(first - second)))


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """How `embed` was asked to fit. `beta` is None when it was inferred."""

    seed: int = 0
    beta: float | None = None
    effort: Effort = "standard"
    refined: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Embedding(Pictured, Result):
    """Hidden degrees κ and angles θ in [0, 2π) on a circle of radius R, with the link law's β and μ.

    p = 1/(1 + χ^β). For β ≥ 1, χ = RΔθ/(μκκ′); for weak geometry, χ = RΔθ/(μκκ′)^(1/β).
    β is from 0.1 to 30. `options` is None for coordinates that were read, generated or renormalized.
    """

    network: Network
    kappa: Floats
    theta: Floats
    beta: float
    mu: float
    circle_radius: float
    options: FitOptions | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_beta(self.beta)
        nodes = self.network.node_count
        if not len(self.kappa) == len(self.theta) == nodes:
            raise InputError(
                f"There are {len(self.kappa):,} κ and {len(self.theta):,} θ for {nodes:,} nodes."
            )
        for name, values in ("κ", self.kappa), ("μ", self.mu), ("R", self.circle_radius):
            if not np.all(np.isfinite(values) & np.greater(values, 0)):
                raise InputError(f"{name} must be finite and above 0.")
        if not np.all((self.theta >= 0) & (self.theta <= math.tau)):
            raise InputError("Each θ must be an angle in radians, from 0 to 2π.")

    @property
    def fitness(self) -> Floats:
        """Each node's w, such that a pair's odds of a link are χ^−β = ww′/(RΔθ)^β."""
        return np.asarray((math.sqrt(self.mu) * self.kappa) ** max(1, self.beta))

    @property
    def disc_radius(self) -> Floats:
        """r = R_H − 2 ln(κ/κ₀), R_H = 2 ln(2R/(μκ₀²)), with R_H raised if a radius would be negative.

        For weak geometry, 2R becomes (2R)^β, as in Mercator.
        """
        smallest = self.kappa.min()
        depth = 2 * np.log(self.kappa / smallest)
        size = (2 * self.circle_radius) ** min(self.beta, 1)
        rim = max(2 * np.log(size / (self.mu * smallest**2)), depth.max())
        return np.asarray(rim - depth)

    def describe(self, *, beta_fixed: bool = False) -> str:
        """Where the coordinates come from, with β and μ. Given ones don't record whether β was fixed."""
        options = self.options
        source = "Coordinates as given" if options is None else "Refined" if options.refined else "Fitted"
        inferred = options is not None and not options.refined
        fixed = beta_fixed or (options is not None and options.beta is not None)
        how = " (fixed)" if fixed else " (from clustering)" if inferred else ""
        return f"{source}. The model has β = {self.beta:.3g}{how} and μ = {self.mu:.3g}."

    def chi(self, first: Indices, second: Indices) -> Floats:
        """The effective distance χ of each pair of nodes."""
        angle = angle_between(self.theta[first], self.theta[second])
        reach = (self.mu * self.kappa[first] * self.kappa[second]) ** max(1, 1 / self.beta)
        return np.asarray(self.circle_radius * angle / reach)

    def link_probability(self, first: Indices, second: Indices) -> Floats:
        return np.asarray(1 / (1 + self.chi(first, second) ** self.beta))

    def layout(self, style: Style = "disc") -> Layout:
        """The nodes' places on the hyperbolic disc or on the circle, both of radius 1."""
        return Layout.polar(self.network, self.theta, self.disc_radius, style)

    def _picture(
        self,
        style: Style,
        network: NetworkLike | None,
        colour_by: str | None,
        position: tuple[str, str] | None = None,
    ) -> Chart:
        chart = self.scene(style, network, colour_by, position).chart()
        return replace(chart.at_layer(0), title=chart.title, table=self.to_frame)

    def scene(
        self,
        style: Style = "disc",
        network: NetworkLike | None = None,
        colour_by: str | None = None,
        position: tuple[str, str] | None = None,
    ) -> "Scene":
        """The nodes with their places and colours, for a chart to draw on."""
        from netloupe.charts.picture.scene import Scene

        alone = Hierarchy(layers=(self.network,), membership=(np.arange(len(self.theta), dtype=np.int32),))
        own = None if style == "map" else self.layout(style)
        return Scene.of(alone, style, network, colour_by, position, own)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"name": self.network.names, "kappa": self.kappa, "theta": self.theta, "radius": self.disc_radius}
        )


def check_embedding(value: object, task: str) -> None:
    """Refuse anything else, such as the network itself, in words that say where coordinates come from."""
    if not isinstance(value, Embedding):
        raise InputError(
            f"{task} needs coordinates, not a {type(value).__name__}. "
            "Get them from netloupe.embed or netloupe.read_coordinates."
        )
