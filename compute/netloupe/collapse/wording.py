"""The collapse verdict in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from netloupe.collapse.finding import LEAST_EXCESS, LEAST_SHARE_KEPT, Cause, Finding, Verdict
from netloupe.collapse.geometric_references import GeometricReferences
from netloupe.collapse.geometric_rule import GeometricEvidence
from netloupe.collapse.scheme_references import SchemeReferences
from netloupe.collapse.scheme_rule import SchemeEvidence
from netloupe.schemes.registry import SCHEMES
from netloupe.structure.curves.comparable import FEWEST_NODES, MOST_NODES_KEPT
from netloupe.structure.curves.distances import COLLAPSES_WITHIN

if TYPE_CHECKING:
    from netloupe.collapse.result import Collapse

# Mild enough to keep a dense connectome in one piece.
THINNING_LEVEL = 0.2

_OPENINGS: dict[Verdict, str] = {
    "self-similar": "the network is self-similar through layer {layer}",
    "fades": "the similarity fades at layer {layer}",
    "does not collapse": "the network does not collapse",
    "can't tell": "the test can't tell whether the network is self-similar",
}
_SURVIVE = "its triangles survive as nodes merge"
_REASONS: dict[Cause, str] = {
    "clustering kept": _SURVIVE,
    "clustering lost": "the network loses its triangles much faster than a self-similar one would",
    "curve moves": "its clustering curve changes from layer to layer",
    "degrees change": "its degrees, or the way in which hubs link, change from layer to layer",
    "clustering grows": "its clustering grows from layer to layer, as in groups of one typical size",
    "bipartite": "the network is bipartite, so it has no triangles to follow through the layers",
    "too small": "its layers have too few well-linked nodes to give a curve",
    "too dense": "its layers are so dense that most pairs of nodes are linked",
    "too little change": "no layer that can be judged is much smaller than the network itself",
    "giant supernode": "one supernode swallows much of the network",
    "even degrees": "its degrees are so alike that a threshold picks nodes much as chance would",
    "few triangles": "it has too few triangles beyond those that its degrees explain",
    "triangles appear": "its degrees keep their shape, but merging closes its short loops into new triangles",
    "no contrast": "at this size and density, a self-similar network would look much like a shuffled one",
    "beyond the model": f"{_SURVIVE}, but it has more of them than any S¹ network with its degrees",
    "few bridges": f"{_SURVIVE}, but far fewer of its links lie outside triangles than in the S¹ model",
    "curve drifts": f"{_SURVIVE}, but its clustering curve moves further than a self-similar network's would",
    "links stay apart": f"{_SURVIVE}, but its mean degree grows faster than a self-similar network's would",
    "partly kept": "it keeps only part of its triangles, as many networks that are not self-similar do",
    "lost in small layers": "it loses its triangles, but only in layers so small that any network may",
    "null does as well": "its curves stay in place, but so do those of the {null}",
    "map not trusted": f"{_SURVIVE}, but the fit's own test doesn't support the map",
}
_THINNING = f"If the links have weights, thin them with the disparity filter, at α = {THINNING_LEVEL}."
_FINER = "Use smaller supernodes, and a larger part of the network if there is one."
_OTHER_VIEWS = "Box covering and diffusion don't rely on triangles, nor do the entropy and Markov views."
_ONLY_TRIANGLES = (
    "Report that the triangles survive, but not self-similarity: cliques, and growth by copying nodes "
    "or closing triangles, look like this too."
)
_MERGING = "Try a scheme that merges nodes."
_BY_MODEL = "Try geometric layers, which are compared with a self-similar model of the same size."
_NEXT_STEPS: dict[Cause, str] = {
    "bipartite": _OTHER_VIEWS,
    "too small": f"A layer needs {FEWEST_NODES} linked nodes or more. {_FINER}",
    "too dense": _THINNING,
    "too little change": f"Add a layer with at most {MOST_NODES_KEPT:.0%} of the nodes.",
    "giant supernode": "Try a scheme whose supernodes are even, such as geometry or spectral coarsening.",
    "even degrees": _MERGING,
    "few triangles": _OTHER_VIEWS,
    "triangles appear": "The box and spectral dimensions show whether it is a lattice or a fractal.",
    "no contrast": f"{_FINER} {_THINNING}",
    "beyond the model": _ONLY_TRIANGLES,
    "few bridges": _ONLY_TRIANGLES,
    "curve drifts": _ONLY_TRIANGLES,
    "links stay apart": _ONLY_TRIANGLES,
    "partly kept": _BY_MODEL,
    "lost in small layers": _BY_MODEL,
    "null does as well": "Report the collapse, but not as evidence of any structure beyond the degrees.",
    "map not trusted": "See the grade of the fit, and try a fresh, thorough embedding.",
}
# A list of networks has no layers, and a pass says only that they resemble each other.
_SNAPSHOT_OPENINGS: dict[Verdict, str] = {
    "self-similar": "The networks are alike",
    "does not collapse": "The networks do not collapse onto each other",
    "can't tell": "The test can't tell whether the networks are alike",
}
_SNAPSHOT_PASS = (
    "their rescaled curves fall on each other more closely than their degrees alone would make them"
)
_SNAPSHOT_REASONS: dict[Cause, str] = {
    "clustering kept": _SNAPSHOT_PASS,
    "curves kept": _SNAPSHOT_PASS,
    "curve moves": "their clustering curves differ",
    "degrees change": "their degrees, or the ways in which their hubs link, differ",
    "clustering differs": "they differ in how many triangles they have beyond chance",
    "too small": "fewer than two have enough well-linked nodes to give a curve",
    "too dense": "they are so dense that most pairs of nodes are linked",
    "null does as well": "their degrees have the same shape, but rewired copies match about as well",
}
_CURVE_WORDS = {
    "degree": "degree distribution",
    "neighbour_degree": "neighbour degree",
    "clustering": "clustering curve",
}
_FIT_REMARKS = {
    "weak": "the fit finds its geometry weak",
    "mesh": "the fit finds a mesh, not the S¹ model's geometry",
    "doubtful coordinates": "the fit has doubts about these coordinates",
}


def headline(collapse: Collapse) -> str:
    if not collapse.verdict:
        return "Testing"
    if collapse.cause == "bipartite":
        return "Doesn't apply"
    # Beating a random null is less than matching a self-similar model, so the word is more modest.
    passed = {"geometry": "Self-similar", "snapshots": "Alike"}.get(collapse.scheme, "Collapses")
    word = passed if collapse.beats_nulls else collapse.verdict.capitalize()
    return f"{word} (marginal)" if collapse.marginal else word


def sentence(collapse: Collapse) -> str:
    finding = collapse.finding
    if not finding:
        return "The layers are being compared with their references."
    text = f"{_opening(collapse, finding)}: {reason(collapse)}"
    if remarks := _remarks(collapse):
        joint = (
            ", although"
            if collapse.beats_nulls
            else "; in particular,"
            if collapse.curves.names
            else "; also,"
        )
        text += f"{joint} {_listed(remarks)}"
    if finding.close_to:
        text += f". The case is marginal, close to “{finding.close_to}”"
    return f"{text}."


def reason(collapse: Collapse) -> str:
    if not collapse.cause:
        return ""
    if collapse.scheme == "snapshots":
        return _SNAPSHOT_REASONS[collapse.cause]
    if collapse.beats_nulls and collapse.scheme != "geometry":
        claim = SCHEMES[collapse.scheme].null.supports
        return claim[0].lower() + claim[1:].removesuffix(".")
    return _REASONS[collapse.cause].format(null=_null_label(collapse))


def next_step(collapse: Collapse) -> str:
    references = collapse.references
    if collapse.cause == "too small" and collapse.scheme == "snapshots":
        return f"Each network needs {FEWEST_NODES} linked nodes or more."
    if collapse.cause == "too little change" and collapse.evidence:
        return _MERGING
    if collapse.cause in _NEXT_STEPS:
        return _NEXT_STEPS[collapse.cause]
    given = isinstance(references, GeometricReferences) and not references.can_refit
    if given and collapse.verdict and not collapse.beats_nulls:
        return "This judges the coordinates that were given. A fresh embedding may do better."
    if collapse.marginal:
        return "A small change may give the other verdict, so report it as marginal."
    if collapse.beats_nulls and isinstance(references, SchemeReferences):
        return "This is no evidence of a hidden geometry."
    return ""


def details(collapse: Collapse) -> str:
    evidence = collapse.evidence
    if not evidence:
        return ""
    maps = f", over {1 + len(collapse.other_maps)} maps" if collapse.other_maps else ""
    verb = "differs by up to" if collapse.curves.names else "moves by"
    limit = evidence.distance_limit
    if collapse.cause in ("clustering kept", "curve drifts"):
        limit = min(limit, evidence.drift_limit)
    text = f"c(k) {verb} {evidence.distance:.2f}{maps} (limit {limit:.2f})"
    if isinstance(evidence, SchemeEvidence):
        text += f", the other curves by {evidence.degree_distance:.2f} (limit {evidence.degree_limit:.2f})"
    if (
        collapse.cause == "clustering kept"
        and not collapse.curves.names
        and collapse.layer != collapse.layers[-1]
    ):
        text += ". Later layers are too small or dense to judge"
    return f"{_excess_details(collapse, evidence)} {text}.".strip()


def method(collapse: Collapse) -> str:
    compared = "curves, against k/⟨k⟩, were compared with"
    excess = "clustering in excess of a rewired network's was set between"
    if collapse.scheme == "geometry":
        return (
            f"Each layer's {compared} the original's, and its {excess} that of an S¹ model with the same "
            "degrees and clustering and that of a circle with shuffled angles. A pass also had to agree with "
            "that model in the share of links outside triangles, and in how far the layers change."
        )
    if collapse.scheme == "snapshots":
        return (
            f"Each network's {compared} the largest one's, and its {excess} the largest one's and that of "
            "its own copies, rewired with every degree kept."
        )
    null = SCHEMES[collapse.scheme].null.description
    return f"Each layer's {compared} the original's, and its {excess} the original's and a null's. {null}"


def p_text(p: float, draws: int) -> str:
    """A p-value after its sign. The least that the draws allow is only a bound."""
    return f"{'≤' if p <= 1 / (1 + draws) else '='} {p:.2g}"


def _opening(collapse: Collapse, finding: Finding) -> str:
    if collapse.scheme == "snapshots":
        return _SNAPSHOT_OPENINGS[finding.verdict]
    if finding.cause == "bipartite":
        return "The test doesn't apply"
    opening = _OPENINGS[finding.verdict].format(layer=finding.layer)
    if collapse.scheme == "geometry":
        return opening.capitalize()
    if collapse.beats_nulls:
        opening = f"the curves collapse through layer {finding.layer}"
    return f"Under {SCHEMES[collapse.scheme].title.lower()}, {opening}"


def _null_label(collapse: Collapse) -> str:
    """That of the null on which the verdict rests."""
    return next(iter(collapse.references.null_labels.values()))


def _excess_details(collapse: Collapse, evidence: GeometricEvidence | SchemeEvidence) -> str:
    first, names = evidence.network[0], collapse.curves.names
    if isinstance(evidence, SchemeEvidence) and collapse.cause in ("curves kept", "null does as well"):
        return (
            f"Taken together, the curves lie {evidence.overall:.2f} apart, and {evidence.null_overall:.2f} "
            f"at best for the {_null_label(collapse)}."
        )
    if isinstance(evidence, GeometricEvidence) and (departure := _departure(collapse.cause, evidence)):
        return departure
    if collapse.cause == "few triangles":
        return f"Layer 0's excess clustering is {first:z.2f}, and {LEAST_EXCESS} is needed."
    if collapse.cause == "clustering grows":
        grown = evidence.network[collapse.layer]
        return f"Excess clustering goes from {first:.2f} to {grown:.2f} at layer {collapse.layer}."
    failed = collapse.cause in (
        "clustering lost",
        "clustering differs",
        "lost in small layers",
        "partly kept",
    )
    if not failed and collapse.cause not in ("clustering kept", "map not trusted"):
        return ""
    layer = (collapse.layer or 0) if failed else int(np.nanargmin(evidence.share_kept))
    share = evidence.share_kept[layer]
    limit = share + (evidence.limit - evidence.network)[layer] / evidence.contrast[layer]
    if isinstance(evidence, SchemeEvidence) and collapse.cause in ("clustering kept", "partly kept"):
        limit = evidence.least_share[layer]
    place = f"in {names[layer]}" if names else f"at layer {layer}"
    bound = "" if failed else ", at worst"
    lowered = ", lowered for so few links" if round(limit, 2) < LEAST_SHARE_KEPT else ""
    return f"Excess clustering kept{bound}: {share:z.0%} {place} (limit {limit:z.0%}{lowered})."


def _departure(cause: Cause | None, evidence: GeometricEvidence) -> str:
    """The numbers in which the network differs from its model, if that is what withholds a pass."""
    growth, bridges = evidence.degree_growth, evidence.bridges
    match cause:
        case "beyond the model":
            own, model = evidence.network[0], evidence.model[0]
            return f"Layer 0's excess clustering is {own:.2f}, and the model's {model:.2f}."
        case "few bridges":
            return f"{bridges.value:.1%} of the links lie in no triangle, and {bridges.limit:.1%} is needed."
        case "links stay apart":
            return f"In the first step, ⟨k⟩ grows with ν = {growth.value:z.2f} (limit {growth.limit:z.2f})."
        case _:
            return ""


def _remarks(collapse: Collapse) -> list[str]:
    """The curves that drift, other than one that the reason names, and what the fit has to add."""
    remarks = []
    for name, layer in collapse.drifting.items() if collapse.verdict != "can't tell" else ():
        if collapse.beats_nulls and layer > (collapse.layer or 0):
            continue
        if names := collapse.curves.names:
            only_tail = name == "degree" and collapse.observed.distance(name, layer) <= COLLAPSES_WITHIN
            curve = "degree tail" if only_tail else _CURVE_WORDS[name]
            remarks.append(f"the {curve} of {names[layer]} departs from that of {names[0]}")
        elif name == "degree":
            first, then = (collapse.curves[each].degree_variation for each in (0, layer))
            change = "degree tail shrinks" if then < first else "degree distribution widens"
            remarks.append(f"its {change} by layer {layer}")
        elif name != "clustering" or collapse.cause != "curve moves":
            remarks.append(f"its {_CURVE_WORDS[name]} drifts by layer {layer}")
    if collapse.beats_nulls and collapse.fit_grade in _FIT_REMARKS:
        remarks.append(_FIT_REMARKS[collapse.fit_grade])
    return remarks


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))
