"""A network's coordinates in the S¹ model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.arrays import Floats, Indices
from netloupe.network import Network
from netloupe.result import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Embedding(Result):
    """Hidden degrees κ and angles θ in [0, 2π) on a circle of radius R, with the link law's β and μ.

    p = 1/(1 + χ^β). For β ≥ 1, χ = RΔθ/(μκκ′); for weak geometry, χ = RΔθ/(μκκ′)^(1/β).
    """

    network: Network
    kappa: Floats
    theta: Floats
    beta: float
    mu: float
    circle_radius: float

    @property
    def disc_radius(self) -> Floats:
        """r = R_H − 2 ln(κ/κ₀), with R_H raised if a radius would be negative."""
        smallest = self.kappa.min()
        depth = 2 * np.log(self.kappa / smallest)
        rim = max(2 * np.log(2 * self.circle_radius / (self.mu * smallest**2)), depth.max())
        return np.asarray(rim - depth)

    def chi(self, first: Indices, second: Indices) -> Floats:
        """The effective distance χ of each pair of nodes."""
        angle = np.pi - np.abs(np.pi - np.abs(self.theta[first] - self.theta[second]))
        reach = (self.mu * self.kappa[first] * self.kappa[second]) ** max(1, 1 / self.beta)
        return np.asarray(self.circle_radius * angle / reach)

    def link_probability(self, first: Indices, second: Indices) -> Floats:
        return np.asarray(1 / (1 + self.chi(first, second) ** self.beta))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"name": self.network.names, "kappa": self.kappa, "theta": self.theta, "radius": self.disc_radius}
        )
