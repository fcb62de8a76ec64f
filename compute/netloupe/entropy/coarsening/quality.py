"""How well a coarsening keeps the lowest Laplacian modes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Chart, Line
from netloupe.charts.method import charted
from netloupe.charts.palette import layer_colours
from netloupe.core.arrays import Floats
from netloupe.core.errors import Undefined
from netloupe.core.progress import Progress, part, reporting
from netloupe.core.result import Result
from netloupe.entropy.coarsening.hierarchy import Coarsening, eigen_tolerance
from netloupe.entropy.coarsening.levels import energies
from netloupe.entropy.scales import percent
from netloupe.structure.eigen import laplacian_eigenpairs


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CoarseningQuality(Result):
    """`eigenvalues[layer]` are the lowest non-zero ones; NaN where a layer is too small to have them."""

    scales: tuple[float, ...]
    eigenvalues: Floats
    epsilon: Floats

    @property
    def eigenvalue_error(self) -> Floats:
        """Loukas's measure: the mean of |λ − λc|/λ over the first K, the zero counted as no error."""
        errors = np.abs(self.eigenvalues / self.eigenvalues[0] - 1)
        return np.asarray(np.nansum(errors, axis=1) / (1 + np.isfinite(errors).sum(axis=1)))

    def to_frame(self) -> pd.DataFrame:
        spectrum = {f"lambda_{rank}": values for rank, values in enumerate(self.eigenvalues.T, 2)}
        return pd.DataFrame(
            {"scale": self.scales, "epsilon": self.epsilon, "eigenvalue_error": self.eigenvalue_error}
            | spectrum
        )

    @charted(
        "coarsening-quality",
        "Eigenvalues before and after",
        guide="The Laplacian's lowest eigenvalues are the rates of the slowest ways in which something "
        "spreads over the network. Where a scale's line stays near that of 100%, merging has kept the "
        "network's large-scale shape. ε is the largest relative distortion of those slow patterns, "
        "and 0 is perfect.",
    )
    def chart(self, *, layer: int = 0) -> Chart:
        """`layer` stands out. The sentence is about it or, for layer 0, about the coarsest."""
        rank, colours = np.arange(2, 2 + self.eigenvalues.shape[1]), layer_colours(len(self.scales))
        marks = [
            Line(
                rank,
                values,
                colour=colours[at],
                width=3 if at == layer else 1.2,
                dots=at in (0, layer),
                label=percent(scale) if len(colours) <= 8 or at in (0, layer) else "",
            )
            for at, (scale, values) in enumerate(zip(self.scales, self.eigenvalues, strict=True))
        ]
        shown = min(layer, len(self.scales) - 1) or len(self.scales) - 1
        sentence = f"At {percent(self.scales[shown])} no links are left, so no eigenvalue is kept."
        if np.isfinite(self.eigenvalues[shown]).any():
            sentence = (
                f"Merging down to {percent(self.scales[shown])} changes the slowest rates of spreading by "
                f"{self.eigenvalue_error[shown]:.1%} on average (ε = {self.epsilon[shown]:.2f})."
            )
        return Chart(
            title="Eigenvalues before and after",
            sentence=sentence,
            x=Axis("Rank of the eigenvalue", whole=True),
            y=Axis("Eigenvalue λ"),
            marks=marks,
            table=self.to_frame(),
        )


@reporting
def coarsening_quality(coarsening: Coarsening, *, progress: Progress | None = None) -> CoarseningQuality:
    """How well each layer of a coarsening keeps the network's lowest Laplacian modes.

    With C the matrix of entries 1/√(set size), a layer's eigenvalues are those of C L Cᵀ, and never fall
    below the original's. Its restricted spectral similarity ε is the least number for which::

        ‖x − C⁺Cx‖_L ≤ ε‖x‖_L    for every x in the kept subspace

    Parameters
    ----------
    coarsening
        The result of `coarsen`.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    CoarseningQuality
        The eigenvalues, their mean relative error and ε, by scale.

    References
    ----------
    Loukas, "Graph reduction with spectral and cut guarantees", JMLR 20 (2019). The inequality is in "Networks
    Multiscale Entropy Analysis", Section 3.1, without a number.

    Examples
    --------
    >>> import netloupe as nl
    >>> layers = nl.coarsen(nl.structure.generate_family("grid", 400), [0.8, 0.2])
    >>> error = nl.entropy.coarsening_quality(layers).eigenvalue_error
    >>> bool(error[0] < error[1] < error[2])
    True
    """
    count = len(coarsening.eigenvalues)
    if not count:
        raise Undefined("A network without links has no spectrum to keep.")
    adjacency = coarsening[0].matrix()
    modes = coarsening.modes / np.sqrt(coarsening.eigenvalues)
    eigenvalues, epsilon = np.full((len(coarsening), count), np.nan), np.zeros(len(coarsening))
    eigenvalues[0] = coarsening.eigenvalues
    for layer in range(1, len(coarsening)):
        mass = np.bincount(coarsening.membership[layer]).astype(np.float64)
        with part(layer - 1, len(coarsening) - 1):
            values, _ = laplacian_eigenpairs(
                coarsening[layer], count, mass=mass, tolerance=eigen_tolerance(coarsening[0])
            )
        eigenvalues[layer, : len(values)] = values
        lost = modes - coarsening.lift_signal(coarsening.coarsen_signal(modes, layer), layer)
        largest = np.linalg.eigvalsh(energies(adjacency, lost))[-1]
        epsilon[layer] = np.sqrt(max(largest, 0))
    return CoarseningQuality(scales=coarsening.scales, eigenvalues=eigenvalues, epsilon=epsilon)
