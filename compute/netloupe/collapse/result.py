"""The result of the collapse test."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart
from netloupe.charts.method import charted
from netloupe.collapse import plots, wording
from netloupe.collapse.finding import Cause, Finding, Verdict
from netloupe.collapse.geometric_references import GeometricReferences
from netloupe.collapse.geometric_rule import GeometricEvidence
from netloupe.collapse.measures import Draw
from netloupe.collapse.scheme_references import SchemeReferences
from netloupe.collapse.scheme_rule import SchemeEvidence
from netloupe.collapse.snapshots import SnapshotReferences
from netloupe.core.arrays import Floats
from netloupe.core.errors import InputError, Undefined
from netloupe.core.result import Result
from netloupe.geometry.fit.grades import Grade
from netloupe.structure.curves.charts import curve_band
from netloupe.structure.curves.degree_curves import CURVE_NAMES, CurveName, LayerCurves
from netloupe.structure.curves.distances import COLLAPSES_WITHIN

# The fewest that allow p = 0.05.
FEWEST_DRAWS = 19


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Collapse(Result):
    """Whether a network is self-similar: `verdict` in a word, `sentence` in plain words, and the `evidence`.

    `observed` measures the layers that were tested. `shuffled` and `rewired` are the draws of the `nulls`
    that were made with the test; `null` gives all `draws` of them. A partial result has no verdict until the
    draws decide it.

    Geometric layers also have `other_maps`, the same network embedded with other seeds, and `model`, draws of
    the S¹ model. `fit_grade` is the grade from `map_trust`, which is consulted only before a pass.

    Examples
    --------
    >>> import netloupe as nl
    >>> collapse = nl.curve_collapse(nl.schemes.degree_layers(nl.generate_s1(300, beta=3).network))
    >>> collapse.verdict, collapse.p_value("rewired", "clustering", layer=1)
    ('self-similar', 0.05)
    >>> len(collapse.null_distances("rewired"))
    19
    >>> k, low, high = collapse.band("rewired", "clustering", 1)
    >>> bool((low <= high).all())
    True
    >>> collapse.summary().columns.tolist()
    ['curve', 'distance', 'rewired', 'rewired_p']
    """

    observed: Draw
    references: GeometricReferences | SchemeReferences | SnapshotReferences
    left_out: tuple[str, ...]
    draws: int = FEWEST_DRAWS
    finding: Finding | None = None
    evidence: GeometricEvidence | SchemeEvidence | None = None
    fit_grade: Grade | None = None
    other_maps: tuple[Draw, ...] = ()
    model: tuple[Draw, ...] = ()
    shuffled: tuple[Draw, ...] = ()
    rewired: tuple[Draw, ...] = ()

    @property
    def verdict(self) -> Verdict | None:
        """One of "self-similar", "fades", "does not collapse" and "can't tell"."""
        return self.finding.verdict if self.finding else None

    @property
    def cause(self) -> Cause | None:
        """Which part of the rule gave the verdict. `reason` says it in words."""
        return self.finding.cause if self.finding else None

    @property
    def layer(self) -> int | None:
        """The last layer that is self-similar, or the first at which the clustering falls short or grows."""
        return self.finding.layer if self.finding else None

    @property
    def marginal(self) -> bool:
        """Whether the case is so near a limit that another seed may give another verdict."""
        return bool(self.finding and self.finding.close_to)

    @property
    def beats_nulls(self) -> bool:
        return self.verdict == "self-similar"

    @property
    def headline(self) -> str:
        return wording.headline(self)

    @property
    def tone(self) -> Literal["good", "mixed", "bad", "unknown"]:
        """What the headline's colour should convey. A case between two ways of failing is still bad."""
        if not self.finding:
            return "unknown"
        if {self.verdict, self.finding.close_to} <= {"fades", "does not collapse", None}:
            return "bad"
        return "mixed" if self.marginal else "good" if self.beats_nulls else "unknown"

    @property
    def sentence(self) -> str:
        return wording.sentence(self)

    @property
    def reason(self) -> str:
        return wording.reason(self)

    @property
    def next_step(self) -> str:
        """What to try next, if anything may give a clearer answer."""
        return wording.next_step(self)

    @property
    def details(self) -> str:
        """The main numbers behind the verdict, in a line or two."""
        return wording.details(self)

    @property
    def method(self) -> str:
        """How the test was made, for a paper's methods."""
        return wording.method(self)

    @property
    def scheme(self) -> str:
        """The name of the scheme that made the layers, or "snapshots" for a list of networks."""
        return self.references.scheme

    @property
    def nulls(self) -> tuple[str, ...]:
        """Geometry has "shuffled" and "rewired". Groups have the first, and all else the second."""
        return tuple(self.references.null_labels)

    @property
    def curves(self) -> LayerCurves:
        """The curves of the layers, up to the last that is compared. Those of snapshots have `names`."""
        return self.observed.curves

    @property
    def seed(self) -> int:
        return self.references.seed

    @property
    def layers(self) -> tuple[int, ...]:
        """The layers that are compared with layer 0."""
        return self.references.compared

    @property
    def distance(self) -> float:
        """How far the rescaled c(k) of the layers lies from layer 0's."""
        return self.observed.distance()

    @property
    def collapses(self) -> bool:
        """Whether c(k) stays close to layer 0's. Self-similarity needs that, and more."""
        if self.evidence:
            return self.evidence.distance <= self.evidence.distance_limit
        return self.distance <= COLLAPSES_WITHIN

    @property
    def drifting(self) -> dict[CurveName, int]:
        """The curves that move away from layer 0's, each with the first layer at which it has."""
        return self.observed.drifting()

    @property
    def complete(self) -> bool:
        """Whether every draw of the nulls has been made."""
        return all(len(self.drawn(kind)) == self.draws for kind in self.nulls)

    def drawn(self, kind: str) -> tuple[Draw, ...]:
        """The draws of a null that have been made so far."""
        if kind not in self.nulls:
            known = " and ".join(map(repr, self.nulls))
            raise InputError(f"This test is against {known}, not {kind!r}.")
        return self._drawn[kind]

    def null(self, kind: str) -> tuple[Draw, ...]:
        """All the draws of a null. Any that the test left for later are made now, and kept."""
        while len(drawn := self.drawn(kind)) < self.draws:
            self._drawn[kind] = (*drawn, self.references.draw(kind, len(drawn)))
        return drawn

    def null_curves(self) -> dict[str, list[LayerCurves]]:
        """The nulls' curves so far, as the charts of `LayerCurves` take them for their bands."""
        labels = self.references.null_labels.items()
        return {label.capitalize(): [draw.curves for draw in self.drawn(kind)] for kind, label in labels}

    def null_distances(self, kind: str, name: CurveName = "clustering", layer: int | None = None) -> Floats:
        """Each draw's distance from its own layer 0. The parameters are those of `p_value`."""
        if not self.layers:
            raise Undefined(f"There are no distances to compare: {self.reason}.")
        if layer is not None and layer not in self.layers:
            known = ", ".join(map(str, self.layers))
            raise InputError(f"The layers that are compared are {known}, not {layer!r}.")
        return np.array([draw.distance(name, layer) for draw in self.null(kind)])

    def p_value(
        self, kind: str | None = None, name: CurveName = "clustering", layer: int | None = None
    ) -> float:
        """How often a null's curve collapses as well as the network's.

        With the network counted as one more draw::

            p = (1 + draws that collapse at least as well)/(1 + draws)

        A draw without a distance, as when rewiring shatters a sparse network, counts as doing as well.

        Parameters
        ----------
        kind
            One of the `nulls`; by default the last.
        name
            "degree", "neighbour_degree" or "clustering".
        layer
            One of the `layers`. By default, the distance is their mean, weighted by their nodes.
        """
        drawn = self.null_distances(kind or self.nulls[-1], name, layer)
        as_good = (drawn <= self.observed.distance(name, layer)) | np.isinf(drawn)
        return (1 + int(as_good.sum())) / (1 + self.draws)

    def band(
        self, kind: str, name: CurveName, layer: int, *, rescaled: bool = True
    ) -> tuple[Floats, Floats, Floats]:
        """x, and the 5th and 95th percentiles of the null's curves there. Empty for a layer not compared.

        Parameters
        ----------
        kind, name, layer
            The null, the curve and the layer, as in `p_value`.
        rescaled
            Whether x is k/⟨k⟩ or k.
        """
        return curve_band([draw.curves for draw in self.null(kind)], name, layer, rescaled=rescaled)

    def summary(self, *, complete: bool = True) -> pd.DataFrame:
        """For each curve, over all the layers: the distance, each null's median, and its p-value.

        Unless `complete`, no draw is made, and a null whose draws were left for later has NaN.
        """
        for kind in self.nulls if complete and self.layers else ():
            self.null(kind)
        return pd.DataFrame([self._row(name, None) for name in CURVE_NAMES])

    def to_frame(self) -> pd.DataFrame:
        """For each curve and layer, the columns of `summary(complete=False)`."""
        rows = [{"layer": layer} | self._row(name, layer) for name in CURVE_NAMES for layer in self.layers]
        return self.curves.named(pd.DataFrame(rows, columns=["layer", *self._row("clustering", None)]))

    @charted(
        "excess-clustering",
        "Excess clustering",
        guide="Do the triangles survive as nodes merge? Merging makes any network denser, which creates "
        "triangles by chance, so the plot shows only the excess: (c − c₀)/(1 − c₀), where c is a layer's "
        "clustering and c₀ what it would have if rewired. The green line is what a self-similar network "
        "keeps: the S¹ model for geometric layers, and otherwise layer 0's own value. The grey line is the "
        "null, which is random. A network that sinks below the dotted limit is losing its structure.",
    )
    def chart(self) -> Chart:
        if not self.evidence:
            raise Undefined(f"{self.sentence} {self.next_step}".strip())
        return plots.excess_chart(self, self.evidence)

    @charted(
        "collapse-distance",
        "Collapse distance",
        guide="How far does each layer's rescaled curve lie from layer 0's? At 0 they are the same, and at "
        "0.35 they differ by a factor of about 1.4. The bands span the draws of the nulls, which are random "
        "stand-ins. p is the share of draws, counting the network itself, that collapse at least as well. A "
        "small distance is not enough to show self-similarity: many networks with triangles have one.",
    )
    def distance_chart(self, *, curve: CurveName = "clustering") -> Chart:
        if not self.layers:
            raise Undefined(f"{self.sentence} {self.next_step}".strip())
        return plots.distance_chart(self, curve)

    def __repr__(self) -> str:
        return f"Collapse\n{self.sentence}\n{self.details}".strip()

    @cached_property
    def _drawn(self) -> dict[str, tuple[Draw, ...]]:
        return {"shuffled": self.shuffled, "rewired": self.rewired}

    def _row(self, name: CurveName, layer: int | None) -> dict[str, object]:
        row: dict[str, object] = {"curve": name, "distance": self.observed.distance(name, layer)}
        for kind in self.nulls:
            known = self.layers and len(self.drawn(kind)) == self.draws
            row[kind] = np.median(self.null_distances(kind, name, layer)) if known else np.nan
            row[f"{kind}_p"] = self.p_value(kind, name, layer) if known else np.nan
        return row
