"""How many boxes of each radius cover a network, and the dimension that a power law gives."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from netloupe.charts.chart import Axis, Chart, Line, Mark, Points
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, ORANGE
from netloupe.core.arrays import Counts, Floats, Indices
from netloupe.core.network import Network, NetworkLike
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result
from netloupe.schemes.covering import box_centres, boxes_around, default_radii
from netloupe.schemes.scales.dimension import Dimension
from netloupe.schemes.scheme import connected_part

# The counts form a staircase. A fit takes the covers that bring the count below this share of the last.
STEP = 0.85
FEWEST_BOXES = 8
SOURCES = 32
# A fit needs this many covers and this radius. Covers within `EXACT` of a line need less of both.
FEWEST_COVERS, LEAST_RADIUS, EXACT, LEAST_EXACT_RADIUS = 4, 7, 0.015, 4
# Distances that scatter this much come in steps, which tilt the fit unless they span at least this factor.
STEPPED, LEAST_STEPPED_RANGE = 0.08, 6
# The most by which the slopes of the two halves of the range may differ, and those against the two lengths.
MOST_BEND, MOST_DISAGREEMENT = 1.5, 1.3
# The most by which the last boxes may be smaller than the power law predicts. Shortcuts make them so.
MOST_SHORTFALL = 1.5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BoxCounts(Result):
    """The number of boxes at each radius.

    For the covers that the fit uses, `distance` is the mean distance in the network of boxes; else NaN.
    `nominal_slope` is the fit against 2r + 1, which is biased on small networks.
    """

    radius: Counts
    boxes: Counts
    distance: Floats
    dimension: Dimension
    nominal_slope: float
    left_out: tuple[str, ...]

    @property
    def sentence(self) -> str:
        if not self.dimension.span:
            return f"There is no box dimension. {self.dimension.reason}"
        low, high = self.dimension.span
        return (
            f"The counts follow a power law, as in a lattice or a fractal: radii from {low:g} to {high:g} "
            f"give a box dimension of {self.dimension.value:.2f}. That measures a box's size by how it "
            f"shortens distances; taking the size as 2r + 1 gives {self.nominal_slope:.2f}."
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"radius": self.radius, "boxes": self.boxes, "distance": self.distance})

    @charted(
        "boxes",
        "Box counts",
        guide="The number of boxes needed to cover the network, when a box holds the nodes within r links of "
        "its centre. In a fractal the counts follow a straight line on these axes, or a staircase along one, "
        "and its slope is the box dimension. In a small world they fall ever more steeply.",
    )
    def chart(self) -> Chart:
        width, used = 2 * self.radius + 1, np.isfinite(self.distance)
        marks: list[Mark] = [Line(width, self.boxes, colour=BLUE, dots=True)]
        if self.dimension.value:
            marks.append(Points(width[used], self.boxes[used], colour=ORANGE, label="Used for the dimension"))
        return Chart(
            title="Box counts",
            sentence=self.sentence,
            x=Axis("Box size, 2r + 1", log=True),
            y=Axis("Boxes", log=True),
            marks=marks,
            table=self.to_frame(),
        )


@reporting
def box_counts(graph: NetworkLike, *, progress: Progress | None = None) -> BoxCounts:
    """Cover the largest component with boxes of every radius, and fit the box dimension if there is one.

    A fractal needs N_B boxes of size ℓ, with::

        N_B ∝ ℓ^(−d_B)

    ℓ is measured: it is the factor by which merging each box shortens the mean distance between nodes.

    Parameters
    ----------
    graph
        The network, with up to 150,000 nodes. Direction and weights are ignored.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    BoxCounts
        The counts, and the dimension or the reason why there is none.

    References
    ----------
    Song, Havlin and Makse, "Self-similarity of complex networks", Nature 433, 392 (2005).

    Examples
    --------
    >>> from netloupe.structure.flowers import flower
    >>> round(box_counts(flower(2, 2, 6)).dimension.value, 1)
    2.0
    """
    network = connected_part(graph).unweighted
    rows, previous = [], network.node_count
    for radius, centres in box_centres(network, default_radii(network)):
        used = FEWEST_BOXES <= len(centres) <= STEP * previous
        rows.append((radius, len(centres), _distance_among_boxes(network, centres) if used else np.nan))
        previous = len(centres) if used else previous
    radii, boxes, distance = map(np.array, zip(*rows, strict=True))
    dimension, nominal = _box_dimension(radii, boxes, distance)
    return BoxCounts(
        radius=radii,
        boxes=boxes,
        distance=distance,
        dimension=dimension,
        nominal_slope=nominal,
        left_out=network.left_out,
    )


def _distance_among_boxes(network: Network, centres: Indices) -> float:
    """The mean over distinct pairs, from sources that are evenly spread through the boxes' order."""
    count = len(centres)
    boxes = network.contracted(boxes_around(network, centres), count)
    sources = np.unique(((np.arange(SOURCES) + 0.5) * count / SOURCES).astype(int))
    return float(
        csgraph.dijkstra(boxes.matrix(), indices=sources, unweighted=True).mean() * count / (count - 1)
    )


def _box_dimension(radii: Counts, boxes: Counts, distance: Floats) -> tuple[Dimension, float]:
    """The dimension, and the slope against 2r + 1."""
    fitted = np.isfinite(distance)
    radius, log_boxes, log_distance = radii[fitted], np.log(boxes[fitted]), np.log(distance[fitted])
    short = Dimension(reason="A few radii cover the whole network, which leaves no range to fit.")
    if len(radius) < FEWEST_COVERS - 1:
        return short, np.nan
    log_width, half = np.log(2 * radius + 1), (len(radius) + 1) // 2
    slope, scatter = _line(log_width, log_boxes)
    # Distances among few boxes are coarse, so those covers count for less.
    inverse, distance_scatter = _line(log_boxes, log_distance, weights=log_boxes)
    bend = _line(log_width[-half:], log_boxes[-half:])[0] / _line(log_width[:half], log_boxes[:half])[0]
    # The size at which the power law, carried on, would reach the last count.
    expected_width = np.exp(log_width[-1] + (np.log(boxes[-1]) - log_boxes[-1]) / slope)
    exact = distance_scatter <= EXACT and radius[-1] >= LEAST_EXACT_RADIUS
    small = "It is a small world, or too small to show its scaling."
    if _line(radius.astype(float), log_boxes)[1] <= scatter:
        reason = f"An exponential fits the counts as well as a power law does. {small}"
    elif expected_width > MOST_SHORTFALL * (2 * radii[-1] + 1):
        reason = f"Large boxes cover the network far sooner than a power law allows. {small}"
    elif (len(radius) < FEWEST_COVERS or radius[-1] < LEAST_RADIUS) and not exact:
        return short, -slope
    elif distance_scatter > STEPPED and np.ptp(log_distance) < np.log(LEAST_STEPPED_RANGE):
        reason = "The counts fall in a few large steps, too few to give a slope within 10%."
    elif not 1 / MOST_BEND <= bend <= MOST_BEND:
        reason = "The counts bend too much on log axes to follow one power law."
    elif not 1 / MOST_DISAGREEMENT <= -slope * inverse <= MOST_DISAGREEMENT:
        reason = "Distances don't shrink in step with the boxes' size, as they would in a fractal."
    else:
        return Dimension(value=1 / inverse, span=(float(radius[0]), float(radius[-1]))), -slope
    return Dimension(reason=reason), -slope


def _line(x: Floats, y: Floats, weights: Floats | None = None) -> tuple[float, float]:
    """The least-squares slope, and the residuals' root mean square."""
    slope = np.polyfit(x, y, 1, w=weights)[0]
    return float(slope), float(np.std(y - slope * x))
