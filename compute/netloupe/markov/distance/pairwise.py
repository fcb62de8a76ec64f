"""The distance between networks of any sizes, from their Rényi spectra."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Chart, Line, Mark
from netloupe.charts.method import charted
from netloupe.charts.palette import MUTED, category_colours
from netloupe.core.arrays import Floats
from netloupe.core.errors import InputError
from netloupe.core.network import NetworkLike
from netloupe.core.progress import Progress, part, reporting
from netloupe.core.result import Result
from netloupe.markov.generator import SIDES
from netloupe.markov.naming import rounded
from netloupe.markov.renyi.drawing import DASHES, SHARE, curve_places, order_name
from netloupe.markov.renyi.spectra import ORDERS, Spectra, renyi_spectra


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Distance(Result):
    """`parts[i]` holds the distances of order `orders[i]`, outgoing and incoming.

    `error` is 0 unless spectra were sampled; it then bounds the effect of their 95% bands on `total`.
    """

    spectra: tuple[Spectra, Spectra]
    orders: tuple[float, ...]
    parts: Floats
    error: float

    @property
    def total(self) -> float:
        return float(self.parts.sum())

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"order": self.orders, **dict(zip(SIDES, self.parts.T, strict=True))})

    @charted(
        "two-spectra",
        "Two networks' spectra",
        guide="The outgoing Rényi spectra of two networks, one solid and one dashed. The closer the curves "
        "of a colour lie, the smaller the distance: each order adds the root mean square gap between them.",
    )
    def chart(self, *, names: tuple[str, str] = ("first", "second")) -> Chart:
        styles = list(DASHES.values())
        marks: list[Mark] = [Line([], [], colour=MUTED, label=names[at], dash=styles[at]) for at in (0, 1)]
        for spectra, style in zip(self.spectra, styles, strict=True):
            share, some = curve_places(spectra)
            for order, colour in zip(
                self.orders, category_colours(range(len(self.orders))).tolist(), strict=True
            ):
                label = f"q = {order_name(order)}"
                marks.append(
                    Line(share[some], spectra.curve(order)[some], colour=colour, label=label, dash=style)
                )
        error = f" ± {rounded(self.error, 2)} (from sampled nodes)" if self.error else ""
        return Chart(
            title="Two networks' spectra",
            sentence=f"The gaps between the curves add up to a distance of {rounded(self.total)}{error}.",
            x=SHARE,
            y=Axis("Entropy: how widely it spreads (nats)"),
            marks=marks,
            table=self.to_frame(),
        )


@reporting
def network_distance(
    first: NetworkLike | Spectra,
    second: NetworkLike | Spectra,
    *,
    seed: int = 0,
    progress: Progress | None = None,
) -> Distance:
    """The distance between two networks of any sizes, from their Rényi spectra.

    With f and g the two spectra as step functions of the share x of nodes, over orders and both sides::

        d = Σ √(∫₀¹ (f(x) − g(x))² dx)

    Parameters
    ----------
    first, second
        Networks, which get the default `renyi_spectra`. For other orders or options, pass spectra.
    seed
        For the sampling of large networks.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Distance
        Its `total` is d. A distance of 0 doesn't make two networks equal.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.1, which gives the distance in words.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov.network_distance(nx.cycle_graph(40), nx.cycle_graph(90)).total < 1e-6
    True
    """
    one, other = comparable_spectra([first, second], seed)
    parts = curve_distances(sorted_curves(one), sorted_curves(other)).reshape(2, -1).T
    error = sampling_error(one) + sampling_error(other)
    return Distance(spectra=(one, other), orders=one.orders, parts=parts, error=error)


def comparable_spectra(items: Iterable[NetworkLike | Spectra], seed: int) -> list[Spectra]:
    """Spectra for all, with the orders, time and generator of those that are spectra already."""
    items = list(items)
    given = [item for item in items if isinstance(item, Spectra)]
    kinds = {(item.orders, item.time, item.separation, item.balanced) for item in given}
    if len(kinds) > 1:
        raise InputError("Spectra can be compared only if their orders, time and generator are the same.")
    orders, time, separation, balanced = kinds.pop() if kinds else (ORDERS, 1.0, None, False)
    if separation is not None:
        raise InputError("Distances need the whole exponential: a cut series caps each network's time apart.")
    spectra = []
    for place, item in enumerate(items):
        with part(place, len(items)):
            if not isinstance(item, Spectra):
                item = renyi_spectra(item, orders, time=time, balanced=balanced, ranking=False, seed=seed)
        spectra.append(item)
    return spectra


def sorted_curves(spectra: Spectra) -> Floats:
    """One curve in each row: every order of the outgoing side, then of the incoming one."""
    return np.sort(np.vstack([spectra.columns, spectra.rows])[:, spectra.in_sample], axis=1)


def curve_distances(first: Floats, second: Floats) -> Floats:
    """The exact L² distance on [0, 1] between each row of one array and the same row of the other."""
    n, m = first.shape[1], second.shape[1]
    # Counted in units of 1/(nm), every step of either curve ends on a whole number.
    ends = np.sort(np.r_[np.arange(1, n + 1) * m, np.arange(1, m + 1) * n], kind="stable")
    squares = (first[:, (ends - 1) // m] - second[:, (ends - 1) // n]) ** 2
    distances: Floats = np.sqrt(squares @ np.diff(ends, prepend=0) / (n * m))
    return distances


def sampling_error(spectra: Spectra) -> float:
    if not spectra.sampled:
        return 0.0
    bands = [spectra.band(order, side) for side in SIDES for order in spectra.orders]
    return float(sum(np.sqrt(np.mean((high - low) ** 2)) / 2 for low, high in bands))
