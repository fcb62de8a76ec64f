"""Times the peers for `benchmarks.entropy`, in their own environment. Prints CPU seconds on its last line."""

import sys
import time
import warnings

import networkx as nx
import numpy as np
import scipy

LINKS_TIMED = 2


def coarsening(graph: nx.Graph) -> float:
    # The package predates the removal of these two names.
    vars(np)["int"], scipy.newaxis = int, None
    import pygsp
    from graph_coarsening.coarsening_utils import coarsen

    peer_graph = pygsp.graphs.Graph(scipy.sparse.csr_matrix(nx.to_scipy_sparse_array(graph, dtype=float)))
    start = time.process_time()
    for reduction in (0.2, 0.4, 0.6, 0.8):
        coarsen(peer_graph, K=10, r=reduction)
    return time.process_time() - start


def szip(graph: nx.Graph) -> float:
    from algorithm.calculo_entropia import entropiaArithmeticTheoretic

    start = time.process_time()
    entropiaArithmeticTheoretic(graph)
    return time.process_time() - start


def leave_one_out(graph: nx.Graph, predictor: str) -> float:
    """Every link costs the same, since all pairs are scored again, so a few are timed and scaled up."""
    from algorithm.entropia_link_prediction import evaluate_link_prediction

    class FewLinks(nx.Graph):
        def edges(self):
            return list(graph.edges)[:LINKS_TIMED]

    few = FewLinks(graph)
    start = time.process_time()
    evaluate_link_prediction(few, predictor)
    return (time.process_time() - start) * graph.number_of_edges() / LINKS_TIMED


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    checkout, task, *options = sys.argv[1:]
    sys.path[0] = checkout
    links = np.loadtxt(sys.stdin, int)
    network = nx.empty_graph(links.max() + 1)
    network.add_edges_from(links.tolist())
    print({"coarsening": coarsening, "szip": szip, "leave_one_out": leave_one_out}[task](network, *options))
