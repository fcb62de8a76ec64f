"""Every feature, as a library call, a command and a tab."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import netloupe as nl
from benchmarks.feature_inputs import thinned
from netloupe import io, markov
from netloupe.corpus.study import CollectionStudy
from netloupe.project import project_bytes


@dataclass(frozen=True)
class Feature:
    """`run(study, file)` is timed once the features that it `needs` are in memory."""

    run: Callable
    needs: tuple[str, ...] = ()
    by_default: bool = True


def step(name, *arguments, needs="", by_default=True, scheme="geometry", **options):
    def run(study, file):
        return getattr(study.replace(scheme=scheme), name)(*arguments, **options)

    return Feature(run, tuple(needs.split()), by_default)


@cache
def _series(network):
    return [network, thinned(network, 1), thinned(network, 2)]


def _snapshot_spectra(study, file):
    series = CollectionStudy(dict(zip("0123456789", _series(study.network), strict=False)), cache=study.cache)
    return list(series.spectra(ranking=False).values())


def _distance(study, file):
    return markov.network_distance(*_snapshot_spectra(study, file)[:2])


def _change(study, file):
    change = markov.change_over_time(_snapshot_spectra(study, file))
    return study.step(markov.node_changes, change.around())


def _routes(study, file):
    names = study.geometric_network().names
    return study.routes(names[0], names[-1])


def _groups(study, file):
    names = study.network.names
    return nl.layers_from(study.network, {name: place // 20 for place, name in enumerate(names)})


LIBRARY = {
    "read": Feature(lambda study, file: nl.read(file)),
    "write": Feature(lambda study, file: io.network_bytes(study.network, "csv")),
    "embedding": step("embedding"),
    "fit_evidence": step("fit_evidence", needs="embedding"),
    "map_trust": step("map_trust", needs="embedding"),
    "layers": step("layers", needs="embedding"),
    "curves": step("curves", needs="layers"),
    "congruency": step("congruency", needs="layers"),
    "shuffled_draw": step("curves", null="shuffled", needs="embedding"),
    "rewiring": Feature(lambda study, file: nl.structure.rewired(study.network)),
    "rewired_draw": step("curves", null="rewired", needs="embedding"),
    "collapse": step("collapse", needs="layers"),
    "picture": step("chart", "disc", needs="layers"),
    "map_uncertainty": step("map_uncertainty", needs="layers", by_default=False),
    "degree_flow": step("degree_flow", needs="curves congruency"),
    "community_flow": step("community_flow", needs="layers"),
    "link_lengths": step("link_lengths", needs="layers"),
    "partition_function": step("partition_function", needs="congruency"),
    "spectra": step("spectra", needs="layers"),
    "phase_maps": step("phase_maps", by_default=False),
    "replicas": step("replicas", needs="layers"),
    "replica_curves": step("replica_curves", 1, needs="replicas"),
    **{name: step("dynamics", name, runs=1, needs="replicas") for name in ("ising", "sis", "kuramoto")},
    "routing": step("routing", needs="embedding"),
    "routes": Feature(_routes, ("routing",)),
    "layer_network": step("layer_network", 1, needs="layers"),
    "membership": step("membership", needs="layers"),
    "project": Feature(lambda study, file: project_bytes(study), ("layers",)),
    "coarsening": step("coarsening"),
    "coarsening_quality": step("coarsening_quality", needs="coarsening"),
    "compression": step("entropy_trajectory", predictors=(), needs="coarsening"),
    "entropy_trajectory": step("entropy_trajectory", needs="compression"),
    "geometric_entropy": step("geometric_entropy", needs="layers"),
    "family_trajectories": step("family_trajectories"),
    "markov_modes": step("markov_modes"),
    "markov_clusters": step("markov_clusters", needs="markov_modes"),
    "renyi_spectra": step("renyi_spectra"),
    "markov_diffusion": Feature(lambda study, file: study.markov_diffusion(study.network.names[0])),
    "snapshot_spectra": Feature(_snapshot_spectra, ("renyi_spectra",)),
    "distance": Feature(_distance, ("snapshot_spectra",)),
    "change": Feature(_change, ("snapshot_spectra",)),
    "agreement": step("agreement", needs="layers"),
    **{name: step("layers", scheme=name) for name in ("laplacian", "boxes", "degree", "spectral")},
    "scheme_comparison": step("scheme_comparison", needs="embedding"),
    "specific_heat": step("specific_heat"),
    "box_counts": step("box_counts"),
    "weight_curves": step("weight_curves", needs="layers"),
    "growth": step("growth", needs="embedding"),
    "sharpening": step("sharpening", needs="replicas growth"),
    "groups": Feature(_groups),
    "family_comparison": step("family_comparison", needs="entropy_trajectory family_trajectories"),
    "methods": step("methods", needs="collapse map_trust entropy_trajectory markov_clusters"),
}

# FILE is the input and OTHER a thinned copy. Outputs go to an empty folder.
COMMANDS = {
    "info": "FILE",
    "convert": "FILE -o out.graphml",
    "embed": "FILE -o out.inf_coord",
    "renormalize": "FILE --curves",
    "collapse": "FILE",
    "flow": "FILE",
    "replica": "FILE --layer 1 -o out.graphml",
    "dynamics": "FILE --process sis --runs 1",
    "route": "FILE",
    "entropy": "FILE",
    "markov": "FILE",
    "distance": "FILE OTHER",
    "change": "FILE OTHER",
    "layer": "FILE --layer 1 -o out.zip",
    "save": "FILE -o out.netloupe",
    "scales": "FILE",
    "schemes": "FILE",
    "grow": "FILE -o out.graphml",
    "sharpening": "FILE",
    "plot": "FILE collapse -o out.pdf",
    "methods": "FILE",
    "report": "FILE -o out.html",
}
