"""What a rule can find, and the limits that the rules share. benchmarks/collapse.py calibrates them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from netloupe.structure.curves.distances import COLLAPSES_WITHIN

Verdict = Literal["self-similar", "fades", "does not collapse", "can't tell"]
Cause = Literal[
    "clustering kept",
    "curves kept",
    "clustering lost",
    "curve moves",
    "degrees change",
    "clustering grows",
    "clustering differs",
    "bipartite",
    "too small",
    "too dense",
    "too little change",
    "giant supernode",
    "even degrees",
    "few triangles",
    "triangles appear",
    "no contrast",
    "curve drifts",
    "few bridges",
    "beyond the model",
    "links stay apart",
    "partly kept",
    "lost in small layers",
    "null does as well",
    "map not trusted",
]
_VERDICTS: dict[Cause, Verdict] = {
    "clustering kept": "self-similar",
    "curves kept": "self-similar",
    "clustering lost": "fades",
    "curve moves": "does not collapse",
    "degrees change": "does not collapse",
    "clustering grows": "does not collapse",
    "clustering differs": "does not collapse",
}

LEAST_SHARE_KEPT = 0.55
# A c(k) that moves less than this, half the distance at which it fails to collapse, never withholds a pass.
SMALL_DISTANCE = COLLAPSES_WITHIN / 2
# With less excess clustering than this, a network has too few triangles to follow.
LEAST_EXCESS = 0.1
# A layer is judged if its two references lie this far apart, outright and in standard deviations.
LEAST_CONTRAST, CONTRAST_DEVIATIONS = 0.04, 2.5
# A verdict is marginal if it changes when each measurement moves by its error and this share.
MARGIN = 0.05


@dataclass(frozen=True)
class Finding:
    """What a rule found, and at which layer. A marginal finding is `close_to` another verdict."""

    cause: Cause
    layer: int | None = None
    close_to: Verdict | None = None

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS.get(self.cause, "can't tell")


def with_margin(rule: Callable[[int], Finding]) -> Finding:
    """Apply a rule as it stands, then leniently and harshly, to see whether its verdict is marginal.

    `rule(1)` moves every measurement against the network, and `rule(-1)` in its favour.
    """
    finding = rule(0)
    others = (rule(harshness).verdict for harshness in (-1, 1))
    return replace(finding, close_to=next((other for other in others if other != finding.verdict), None))
