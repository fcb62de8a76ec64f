"""The methods paragraph of a paper, written from a study's settings and results."""

from __future__ import annotations

import platform
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from netloupe import schemes
from netloupe.core import references as papers
from netloupe.core.errors import InputError, NotConverged, Undefined
from netloupe.core.progress import part
from netloupe.core.references import Reference
from netloupe.entropy.scales import percent

if TYPE_CHECKING:
    from netloupe.markov import Clusters
    from netloupe.study import Study

Cite = Callable[..., str]
Options = Mapping[str, Any]
SCORES = {"adamic_adar": "Adamic–Adar", "jaccard": "Jaccard"}
LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "scikit-learn": "scikit-learn"}


class Methods(str):
    """The whole text: the `paragraphs`, the list of `references`, and their `bibtex`."""

    paragraphs: tuple[str, ...]
    references: tuple[Reference, ...]
    bibtex: str

    def __new__(cls, paragraphs: Sequence[str], references: Sequence[Reference]) -> Self:
        bibtex = "\n\n".join(reference.bibtex for reference in references)
        listed = "\n".join(map(str, references))
        methods = super().__new__(cls, "\n\n".join([*paragraphs, f"References\n{listed}", bibtex]))
        methods.paragraphs, methods.references, methods.bibtex = tuple(paragraphs), tuple(references), bibtex
        return methods

    def __getnewargs__(self) -> tuple[object, ...]:  # type: ignore[override]
        return self.paragraphs, self.references

    def wrapped(self, width: int) -> str:
        """For a terminal."""
        return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in self.splitlines())

    def _repr_html_(self) -> str:
        text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.paragraphs)
        listed = "".join(f"<li>{escape(str(reference))}</li>" for reference in self.references)
        bibtex = f"<details><summary>BibTeX</summary><pre>{escape(self.bibtex)}</pre></details>"
        return f"{text}<ul>{listed}</ul>{bibtex}"


def methods_of(study: Study, analyses: Iterable[str] | None, options: Mapping[str, Options]) -> Methods:
    """A paragraph for each analysis. One that the network doesn't allow says why, and cites nothing."""
    chosen = checked_analyses(analyses)
    cited: list[Reference] = []
    paragraphs = []
    for done, name in enumerate(chosen):
        title, sentences = ANALYSES[name]
        own: list[Reference] = []
        try:
            with part(done, len(chosen)):
                paragraphs.append(" ".join(filter(None, sentences(study, _citing(own), options[name]))))
            cited += own
        except (Undefined, NotConverged, InputError) as reason:
            if isinstance(reason, InputError) and options[name]:
                raise
            paragraphs.append(f"{title} could not be carried out. {reason}")
    paragraphs[0] = f"{_network(study)} {paragraphs[0]}"
    paragraphs[-1] = f"{paragraphs[-1]} {_software(study)}"
    return Methods(paragraphs, sorted(set(cited), key=str))


def checked_analyses(analyses: Iterable[str] | str | None) -> list[str]:
    given = list(ANALYSES if analyses is None else [analyses] if isinstance(analyses, str) else analyses)
    if not given or not set(given) <= ANALYSES.keys():
        raise InputError(f"The analyses to describe are some of {', '.join(ANALYSES)}, not {given!r}.")
    return [name for name in ANALYSES if name in given]


def _citing(cited: list[Reference]) -> Cite:
    def cite(*references: Reference) -> str:
        cited.extend(references)
        return f"({'; '.join(reference.citation for reference in references)})"

    return cite


def _network(study: Study) -> str:
    network = study.network
    kind = "directed" if network.directed else "undirected"
    kind += " and weighted" if network.weighted else " and unweighted"
    return f"The network is {kind}, with {network.node_count:,} nodes and {network.link_count:,} links."


def _software(study: Study) -> str:
    libraries = ", ".join(f"{title} {version(name)}" for name, title in LIBRARIES.items())
    return (
        f"The calculations used netloupe {version('netloupe')} with seed {study.settings.seed}, "
        f"on Python {platform.python_version()} ({libraries})."
    )


def _thinning(study: Study, cite: Cite) -> Iterator[str]:
    settings, first = study.settings, study.layers()[0]
    if study.network.directed:
        which = "both directions" if settings.links == "mutual" else "either direction"
        yield f"Two nodes were taken as linked if a link ran in {which}."
    if settings.disparity is not None:
        source = cite(papers.DISPARITY_FILTER)
        yield f"Links were thinned with the disparity filter {source} at α = {settings.disparity:g}."
    if (first.node_count, first.link_count) != (study.network.node_count, study.network.link_count):
        size = f"{first.node_count:,} nodes and {first.link_count:,} undirected links"
        connected = len(np.unique(first.components)) == 1 < len(np.unique(study.network.components))
        yield f"The layers start from {'the largest component, with ' * connected}{size}."


def _embedding(study: Study, cite: Cite) -> Iterator[str]:
    embedding = study.embedding()
    options = embedding.options
    fixed = study.settings.beta is not None or (options is not None and options.beta is not None)
    model = f"the S¹ model {cite(papers.S1_MODEL)}"
    beta = f"β = {embedding.beta:.3g}"
    if options is None:
        yield f"Coordinates in {model} were supplied, not fitted here, with {beta}{' (fixed)' * fixed}."
    elif options.refined:
        yield (
            f"Supplied coordinates in {model} were refined by annealing on the likelihood "
            f"({options.effort} effort), with {beta}{' (fixed)' * fixed}."
        )
    else:
        yield (
            f"The network was embedded in {model} by maximum likelihood, without weights: angles came from "
            f"a multilevel ordering followed by annealing ({options.effort} effort), and hidden "
            "degrees were adjusted to give each node its degree."
        )
        source = "was fixed at" if fixed else "was inferred from the mean clustering as"
        yield f"The inverse temperature {source} {beta}."
    if options is not None and options.seed != study.settings.seed:
        yield f"That fit had a seed of its own, {options.seed}."
    yield f"The density parameter was μ = {embedding.mu:.3g}."
    trust = study.map_trust()
    if trust.grade == "untested":
        yield f"The map could not be tested on held-out links. {trust.reason}"
    else:
        yield (
            f"When {trust.hidden_links:,} links were held out of a second fit, they were shorter than "
            f"unlinked pairs of similar degrees in {trust.predicted:.0%} of comparisons (chance: 50%), and "
            f"the map was graded “{trust.grade}”."
        )


def _geometric_layers(study: Study, cite: Cite) -> Iterator[str]:
    yield from _embedding(study, cite)
    yield (
        f"Geometric renormalization {cite(papers.GEOMETRIC_RENORMALIZATION)} merged blocks of "
        f"r = {study.settings.r} consecutive nodes on the circle, giving {_sizes(study)}."
    )
    if study.settings.angle_rule == "mean":
        yield (
            "Departing from that paper, a supernode's angle was the weighted mean of its members' angles, "
            "not their power mean, which depends on the choice of origin; this changes no layer's links."
        )
    if study.embedding().beta < 1:
        yield "That paper assumes β > 1; for this weaker geometry, hidden degrees were added."


def _sizes(study: Study) -> str:
    layers = study.layers()
    if len(layers) < 2:
        return "no layer beyond the original"
    count = f"{len(layers) - 1} further layer{'s' * (len(layers) > 2)}"
    return f"{count}, down to {layers[-1].node_count:,} nodes"


def _other_layers(study: Study, cite: Cite) -> Iterator[str]:
    layers, sizes = study.layers(), _sizes(study)
    match layers:
        case schemes.GroupLayers():
            yield f"Nodes were merged by {_listed(layers.titles)}, giving {sizes}."
        case schemes.LaplacianLayers():
            yield (
                f"Laplacian renormalization {cite(papers.LAPLACIAN_RENORMALIZATION)} was repeated on each "
                f"layer, at τ = {_listed(f'{tau:.3g}' for tau in layers.tau[1:])}, giving {sizes}."
            )
            yield "" if layers.exact else "Departing from that paper, heat was followed only near its source."
        case schemes.BoxLayers():
            yield (
                f"The network was covered with boxes {cite(papers.BOX_COVERING)} by maximum excluded mass "
                f"burning {cite(papers.BOX_BURNING)}, at radii {_listed(layers.radii[1:])}, giving {sizes}."
            )
        case schemes.DegreeLayers():
            yield (
                f"Degree thresholding {cite(papers.S1_MODEL)} kept the nodes whose degree exceeds "
                f"{_listed(layers.thresholds)}, giving {sizes}."
            )
        case _:
            source = cite(papers.LOCAL_VARIATION)
            yield f"The network was coarsened by local variation {source}, giving {sizes}."


def _collapse(study: Study, cite: Cite, options: Options) -> Iterator[str]:
    geometric = study.settings.scheme == "geometry"
    yield from _thinning(study, cite)
    yield from (_geometric_layers if geometric else _other_layers)(study, cite)
    collapse = study.collapse(**options)
    if collapse.evidence:
        by_eye = f", which {papers.GEOMETRIC_RENORMALIZATION.citation} judge by eye," * geometric
        yield f"Self-similarity{by_eye} was tested as follows. {collapse.method}"
        if collapse.complete:
            nulls = _listed(f"the {label}" for label in collapse.references.null_labels.values())
            yield f"p-values rest on {collapse.draws} draws of {nulls}."
    yield f"{collapse.sentence} {collapse.details}".strip()


def _entropy(study: Study, cite: Cite, options: Options) -> Iterator[str]:
    trajectory = study.entropy_trajectory(**options)
    first, compression = trajectory.compression[0], trajectory.curve()
    if study.settings.scheme == "geometry":
        how = (
            f"coarsened to {_listed(map(percent, trajectory.scales[1:]))} of its nodes by local variation "
            f"{cite(papers.LOCAL_VARIATION)}, contracting {options.get('family', 'neighbourhoods')} and "
            f"preserving {options.get('eigenvectors', 10)} Laplacian eigenvectors"
        )
    else:
        how = f"reduced to {_listed(f'{nodes:,}' for nodes in trajectory.nodes[1:])} nodes ({_scheme(study)})"
    source = cite(papers.MULTISCALE_ENTROPY)
    yield f"For multiscale entropy {source}, the network, without directions or weights, was {how}."
    yield (
        f"At each scale, the length of its SZIP code {cite(papers.SZIP)} was divided by the mean for "
        f"{len(first.random_lengths)} random networks of the same size, giving L*."
    )
    if trajectory.prediction:
        scores = _listed(SCORES[predictor] for predictor in trajectory.prediction)
        yield f"H* is the entropy of leave-one-out link ranks by {scores} scores, normalised likewise."
    departures = []
    if trajectory.order == "relabelled":
        departures.append(f"L was averaged over {len(first.lengths)} random node orders, on which it depends")
    if trajectory.prediction:
        departures.append("tied ranks were spread evenly")
    if any(entropy.sampled for entropies in trajectory.prediction.values() for entropy in entropies):
        departures.append("some ranks were estimated from a stratified sample")
    if copies := len(trajectory.rewired):
        departures.append(
            f"L* was read against {copies} degree-preserving rewirings, reduced in the same way"
        )
    if departures:
        yield f"Departing from {papers.MULTISCALE_ENTROPY.citation}, {'; '.join(departures)}."
    if np.isfinite(compression[[0, -1]]).all():
        yield f"L* went from {compression[0]:.2f} at first to {compression[-1]:.2f} at the coarsest scale."
    yield trajectory.structure.sentence


def _markov(study: Study, cite: Cite, options: Options) -> Iterator[str]:
    clusters, layer = study.markov_clusters(**options), options.get("layer", 0)
    network, modes = clusters.network, clusters.modes
    subject = f"Layer {layer} ({_scheme(study)})" if layer else "The network"
    subject = f"One cluster of {subject[0].lower()}{subject[1:]}" if options.get("inside") else subject
    kept = [word for word, has in (("directions", network.directed), ("weights", network.weighted)) if has]
    using = f"with its {_listed(kept)}" if kept else "without directions or weights"
    yield (
        f"{subject}, {using}, was read as the generator of a continuous Markov process "
        f"{cite(papers.MARKOV_CLUSTERS)}, and nodes were clustered by that process's slowest modes."
    )
    if modes.balanced:
        yield (
            "Departing from that paper, a weak uniform link was added between all pairs and each node's "
            "outflow was scaled to 1, so that the slow modes don't sit on a few dangling nodes."
        )
    if network.directed:
        convention = (
            "the transpose of the paper's convention" if modes.side == "outgoing" else "as in the paper"
        )
        yield f"Probability flowed along {modes.side} links, {convention}."
    chosen = "fixed in advance" if options.get("k") else "chosen automatically"
    yield f"The paper gives no clustering procedure; here the number of clusters was {chosen}."
    yield _clusters_found(clusters)


def _scheme(study: Study) -> str:
    groups = f" by {_listed(study.settings.groups)}" if study.settings.scheme == "groups" else ""
    return f"{study.scheme.title.lower()}{groups}"


def _listed(items: Iterable[object]) -> str:
    *others, last = list(map(str, items)) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def _clusters_found(clusters: Clusters) -> str:
    if clusters.finding != "clusters":
        return "No clusters were found."
    apart = int((clusters.labels >= clusters.k).sum())
    others = f", leaving out {apart:,} nodes in small components" if apart else ""
    return f"This gave {clusters.k} clusters{others}."


ANALYSES: dict[str, tuple[str, Callable[[Study, Cite, Options], Iterator[str]]]] = {
    "collapse": ("The test of self-similarity", _collapse),
    "entropy": ("The multiscale entropy analysis", _entropy),
    "markov": ("The Markov analysis", _markov),
}
