"""What the tour shows and says."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from netloupe.study import Study
from netloupe_explorer.session.start import Start


def _air_routes() -> Start:
    return Start.of_sample("air-routes")


def _random_triangles() -> Start:
    import networkx as nx

    return Start(Study(nx.powerlaw_cluster_graph(1000, 4, 0.9, seed=0)), "Random triangles (an example)")


@dataclass(frozen=True)
class Stop:
    """`cards` are the keys of the only cards on show: one or two plots, and perhaps a headline first."""

    heading: str
    text: str
    cards: tuple[str, ...]
    start: Callable[[], Start] = _air_routes
    tab: str = "Zoom"
    layer: int = 0
    zoom: dict[str, Any] = field(default_factory=dict)

    @property
    def view(self) -> dict[str, Any]:
        return {"tab": self.tab, "layer": self.layer, "options": {"zoom": self.zoom}}


STOPS = (
    Stop(
        "The circle",
        "Each airport gets an angle from its routes alone, so that linked airports sit close together. "
        "No geography went in, yet the continents come out as arcs.",
        ("picture",),
        zoom={"picture": "circle"},
    ),
    Stop(
        "The disc",
        "The same angles, with hubs drawn nearer the centre. Two nodes are likely to be linked when they "
        "are close in this hyperbolic plane.",
        ("picture",),
    ),
    Stop(
        "A merge",
        "Each sector of the circle is a block of neighbours, which merge and keep their links. Press the "
        "arrow keys, or space to play. On raw axes, each layer has a curve of its own.",
        ("picture", "degree-distribution"),
        layer=4,
        zoom={"picture": "circle", "rescaled": False},
    ),
    Stop(
        "A collapse",
        "Divide each degree by its layer's mean, and the curves fall on one another: the network looks the "
        "same at every scale. The verdict tests whether that is more than chance.",
        ("headline", "degree-distribution", "clustering"),
        layer=2,
    ),
    Stop(
        "A network that fools the eye",
        "This one was grown by closing triangles at random, with no geometry at all. Its layers' degrees "
        "look alike too. But merging destroys its triangles, so it fails the test.",
        ("headline", "degree-distribution", "excess-clustering"),
        _random_triangles,
        layer=2,
    ),
    Stop(
        "The phases",
        "Whether merging makes a network denser or sparser depends on the degree exponent γ and on β. "
        "Click the phase diagram to generate a network at any point.",
        ("mean-degree", "phase"),
        tab="Flow",
    ),
    Stop(
        "Entropy",
        "Structure lets a network be written down more briefly than a random one. The curve shows how much "
        "of that saving is left as the network is coarsened.",
        ("entropy", "coarsened-network"),
        tab="Entropy",
    ),
    Stop(
        "Clusters",
        "Let probability flow along the routes. The patterns that fade last are nearly level inside "
        "regions, so the heatmap's blocks are clusters.",
        ("markov",),
        tab="Markov",
    ),
    Stop(
        "Another way to zoom out",
        "Merging along the circle is one scheme among several. To shrink the air routes and keep how "
        "things spread on them, spectral coarsening does better. Try the schemes on your own network.",
        ("headline", "schemes"),
        tab="Schemes",
    ),
)
