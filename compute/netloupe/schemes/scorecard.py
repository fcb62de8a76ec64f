"""What each scheme keeps of a network, as grades, in words and as a picture."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Boxes, Chart, Labels, Mark
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, GREY, ORANGE, RED
from netloupe.core.errors import InputError
from netloupe.core.result import Result
from netloupe.schemes.registry import SCHEMES

Grade = Literal["kept", "borderline", "changed", "not judged"]

TITLE = "Which scheme suits this network?"
# Within this share of a tolerance, another seed could put a scheme on the other side of it.
MARGIN = 0.2
# A supernode with this share of the nodes, and ten times the mean share, has swallowed them.
GIANT_SHARE = 0.1
# Each grade's colour, its opacity, and a sign for those who can't see either.
_LOOKS: dict[Grade, tuple[str, float, str]] = {
    "kept": (BLUE, 0.5, "✓ "),
    "borderline": (ORANGE, 0.35, "≈ "),
    "changed": (RED, 0.16, "✗ "),
    "not judged": (GREY, 0.08, ""),
}


@dataclass(frozen=True)
class Measure:
    """A scheme keeps what `subject` names if the measure is within `tolerance` of its `ideal` value."""

    subject: str
    verb: str
    heading: str
    ideal: float
    tolerance: float

    def grade(self, value: float) -> Grade:
        miss = abs(value - self.ideal) / self.tolerance
        if not np.isfinite(miss):
            return "not judged"
        return "kept" if miss <= 1 - MARGIN else "borderline" if miss < 1 + MARGIN else "changed"


MEASURES = {
    "curve_distance": Measure("The curves", "are", "Curves'\ndistance", 0, 0.35),
    "clustering_kept": Measure("The excess clustering", "is", "Clustering\nkept", 1, 0.25),
    "modularity_kept": Measure("The modularity", "is", "Modularity\nkept", 1, 0.1),
    "eigenvalue_error": Measure("The slow eigenvalues", "are", "Eigenvalue\nerror", 0, 0.25),
}


@dataclass(frozen=True, kw_only=True)
class Score:
    """What one scheme keeps. A measure is NaN where it has no meaning."""

    scheme: str
    nodes: int
    curve_distance: float
    clustering_kept: float
    modularity_kept: float
    eigenvalue_error: float
    largest_share: float

    @property
    def swallows(self) -> bool:
        """Whether one supernode holds so much of the network that the other measures say little."""
        return self.largest_share >= max(GIANT_SHARE, 10 / self.nodes)

    def grade(self, measure: str) -> Grade:
        if measure not in MEASURES:
            raise InputError(f"There is no measure {measure!r}. The measures are {', '.join(MEASURES)}.")
        return MEASURES[measure].grade(getattr(self, measure))

    def count(self, *grades: Grade) -> int:
        return sum(self.grade(measure) in grades for measure in MEASURES)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SchemeComparison(Result):
    """The `scores` of the schemes that reach `nodes` nodes, and why each of the `absent` does not."""

    nodes: int
    original_nodes: int
    scores: tuple[Score, ...]
    absent: dict[str, str]
    left_out: tuple[str, ...]
    seed: int

    def keeping(self, measure: str, grade: Grade = "kept") -> tuple[str, ...]:
        """The schemes that clearly keep one of `MEASURES`, or that get another `grade` for it."""
        return tuple(score.scheme for score in self.scores if score.grade(measure) == grade)

    @property
    def best(self) -> str | None:
        """The scheme that keeps two measures or more, and more than any other even might.

        A scheme that swallows the network takes no part.
        """
        fair = [score for score in self.scores if not score.swallows]
        for score in fair:
            rivals = [other.count("kept", "borderline") for other in fair if other is not score]
            if len(self.scores) > 1 and score.count("kept") > max([1, *rivals]):
                return score.scheme
        return None

    @property
    def headline(self) -> str:
        return f"Keeps most: {_listed((self.best,))}" if self.best else "No clear winner"

    @property
    def sentence(self) -> str:
        return f"{self.findings} {self.conditions}"

    @property
    def findings(self) -> str:
        """Which scheme keeps what."""
        return " ".join(map(self._finding, MEASURES))

    @property
    def conditions(self) -> str:
        """The size, the schemes that swallow the network, and those that are absent."""
        said = [f"Each scheme shrinks the network from {self.original_nodes:,} to {self.nodes:,} nodes."]
        if giants := [
            f"{s.largest_share:.0%} of the nodes with {_listed((s.scheme,))}"
            for s in self.scores
            if s.swallows
        ]:
            said.append(f"One supernode swallows {', and '.join(giants)}, which hides whatever is inside it.")
        said += [f"Left out: {_listed((name,))}. {reason}" for name, reason in self.absent.items()]
        return " ".join(said)

    def _finding(self, name: str) -> str:
        measure, clear, near = MEASURES[name], self.keeping(name), self.keeping(name, "borderline")
        if len(self.keeping(name, "not judged")) == len(self.scores):
            return f"{measure.subject} can't be judged here."
        doubt = f" (borderline: {_listed(near)})" if near else ""
        if not clear:
            limit = f"{measure.tolerance:{_form(name)}}"
            return f"No scheme clearly keeps {measure.subject.lower()} within {limit}{doubt}."
        keepers = "every scheme" if len(clear) == len(self.scores) > 2 else _listed(clear)
        return f"{measure.subject} {measure.verb} kept by {keepers}{doubt}."

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([vars(score) for score in self.scores])

    @charted(
        "schemes",
        TITLE,
        guide="Every scheme shrinks the network to the same size. The curves' distance says how far the "
        "rescaled curves of degree, neighbour degree and clustering move: under 0.35 is close. Clustering "
        "counts the triangles that rewiring would destroy, and modularity is how clear the communities are: "
        "100% means unchanged. The slow eigenvalues set how quickly things spread: an error of 0% is best. A "
        "scheme whose largest supernode holds much of the network has swallowed it, not summarised it.",
    )
    def chart(self) -> Chart:
        cells = pd.DataFrame(
            [
                (column, row, *cell)
                for row, score in enumerate(self.scores)
                for column, cell in enumerate(_cells(score))
            ],
            columns=["x", "row", "text", "grade"],
        )
        marks: list[Mark] = []
        for grade, (colour, alpha, sign) in _LOOKS.items():
            if len(own := cells[cells["grade"] == grade]):
                sides = own["x"] - 0.48, own["x"] + 0.48, -own["row"] - 0.46, -own["row"] + 0.46
                label = sign + grade.capitalize()
                marks.append(Boxes(*sides, colour=colour, alpha=alpha, label=label, ids=own["row"]))
                marks.append(Labels(own["x"], -own["row"], sign + own["text"]))
        headings = [*(measure.heading for measure in MEASURES.values()), "Largest\nsupernode"]
        titles = [SCHEMES[score.scheme].title.replace(" ", "\n") for score in self.scores]
        marks.append(Labels(range(len(headings)), [0.9] * len(headings), headings))
        marks.append(Labels([-0.6] * len(titles), -np.arange(len(titles)), titles, align="right"))
        return Chart(
            title=TITLE,
            sentence=self.findings,
            x=Axis(hidden=True, range=(-1.75, len(headings) - 0.5)),
            y=Axis(hidden=True, range=(0.5 - len(titles), 1.35)),
            marks=marks,
            table=self.to_frame(),
        )


def _cells(score: Score) -> list[tuple[str, Grade]]:
    """The text and the grade of each column."""
    cells = [(f"{getattr(score, name):{_form(name)}}", score.grade(name)) for name in MEASURES]
    share = f"{score.largest_share:{'.0%' if score.largest_share >= 0.1 else '.1%'}}"
    cells.append(
        (share, "changed" if score.swallows else "kept" if SCHEMES[score.scheme].merges else "not judged")
    )
    return [("–" if grade == "not judged" else text.replace("-", "−"), grade) for text, grade in cells]


def _form(measure: str) -> str:
    return ".2f" if measure == "curve_distance" else ".0%"


def _listed(names: tuple[str, ...]) -> str:
    *others, last = (SCHEMES[name].title.lower() for name in names)
    return f"{', '.join(others)} and {last}" if others else last
