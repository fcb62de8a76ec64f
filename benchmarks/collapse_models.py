"""Networks on which the collapse verdict is tried. Each model draws its own parameters from `random`.

Those in `CALIBRATION` and `HELD_OUT` have many triangles, but one typical scale or no geometry, so none
should pass the geometric test.
"""

from itertools import combinations

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay, KDTree

import netloupe as nl


def s1(nodes, random):
    """The whole range that must pass, from sparse to dense. The result holds the true coordinates."""
    return nl.generate_s1(
        nodes,
        gamma=random.choice([2.1, 2.3, 2.5, 2.7, 3, 3.5, 4, 5]),
        beta=random.choice([1.5, 1.5, 1.8, 2, 2.5, 3, 5, 10]),
        degree=random.choice([4, 6, 8, 10, 14, 20, 30] if nodes >= 500 else [5, 6, 8, 10, 14, 20]),
        seed=seed_from(random),
    )


def random_graph(nodes, random):
    return nx.gnm_random_graph(nodes, int(nodes * random.uniform(1.5, 6)), seed=seed_from(random))


def preferential_attachment(nodes, random):
    return nx.barabasi_albert_graph(nodes, int(random.integers(2, 6)), seed=seed_from(random))


def configuration_model(nodes, random):
    weight = np.minimum(1 + random.pareto(random.uniform(1.1, 2), nodes), nodes / 3)
    return _graph(_random_cliques(weight, 2, random.uniform(4, 14), random))


def holme_kim(nodes, random):
    links, closing = random.choice([2, 3, 4, 5, 6, 8, 10]), random.uniform(0.3, 1)
    return nx.powerlaw_cluster_graph(nodes, int(links), closing, seed=seed_from(random))


def random_triangles(nodes, random):
    """Newman's configuration model, with single links and triangles."""
    weight = _weights(nodes, random)
    singles = _random_cliques(weight, 2, random.uniform(0, 4), random)
    return _graph(singles, _random_cliques(weight, 3, random.uniform(1, 4), random))


def random_cliques(nodes, random):
    weight = _weights(nodes, random)
    cliques = _random_cliques(weight, random.integers(4, 9), random.uniform(1.2, 3), random)
    return _graph(cliques, _random_cliques(weight, 2, random.uniform(0, 3), random))


def flat_blocks(nodes, random):
    return _blocks(np.ones(nodes), _equal_groups(nodes, random), random)


def degree_corrected_blocks(nodes, random):
    return _blocks(_weights(nodes, random), _equal_groups(nodes, random), random)


def blocks_with_hubs(nodes, random):
    """A few large blocks or many small ones, sparse or dense, with the largest hubs that they allow."""
    weight = np.minimum(1 + random.pareto(random.choice([1.1, 1.3, 1.5, 2, 19]), nodes), nodes / 8)
    groups = np.arange(nodes) % random.choice([2, 3, 5, 10, 20, 50])
    return _blocks(weight, groups, random, degree=random.choice([10, 20, 40, 80]))


def cliques_with_hubs(nodes, random):
    weight = np.minimum(1 + random.pareto(random.choice([1.1, 1.3]), nodes), nodes / 3)
    return _graph(_random_cliques(weight, random.integers(3, 6), random.uniform(1, 4), random))


def caveman(nodes, random):
    size = int(random.choice([5, 8, 12, 20, 30]))
    return nx.relaxed_caveman_graph(nodes // size, size, random.uniform(0.05, 0.3), seed=seed_from(random))


def projection(nodes, random):
    """People linked by random teams, whose sizes have a heavy tail."""
    weight = _weights(nodes, random)
    sizes = np.minimum(1 + random.zipf(random.uniform(2.2, 3), int(nodes * random.uniform(0.5, 1.5))), 25)
    members = np.split(random.choice(nodes, sizes.sum(), p=weight / weight.sum()), sizes.cumsum()[:-1])
    return _graph([pair for team in members for pair in combinations(team, 2)])


def duplication(nodes, random):
    """A new node copies some of a node's links, and may link to that node too."""
    kept, joined = random.uniform(0.2, 0.45), random.uniform(0.3, 0.9)
    graph = nx.complete_graph(4)
    while len(graph) < nodes:
        new, parent = len(graph), int(random.integers(len(graph)))
        graph.add_edges_from([(new, other) for other in graph[parent] if random.random() < kept])
        graph.add_edge(new, parent if random.random() < joined else int(random.integers(new)))
    return graph


def small_world(nodes, random):
    """Watts and Strogatz's ring, whose shortcuts take over as it is merged."""
    degree = int(random.choice([4, 6, 10, 16]))
    return nx.watts_strogatz_graph(nodes, degree, random.uniform(0.08, 0.4), seed=seed_from(random))


def uneven_blocks(nodes, random):
    """As in the LFR benchmark, both the degrees and the groups' sizes have heavy tails."""
    sizes = np.minimum(random.choice([8, 15, 25]) * (1 + random.pareto(1, nodes)), nodes / 10).astype(int)
    return _blocks(_weights(nodes, random), np.repeat(np.arange(nodes), sizes)[:nodes], random)


def closed_triads(nodes, random):
    """A random network in which some pairs of neighbours are then linked."""
    graph = _graph(_random_cliques(_weights(nodes, random), 2, random.uniform(3, 7), random))
    centres = random.choice([node for node in graph if len(graph[node]) > 1], random.integers(1, 4) * nodes)
    graph.add_edges_from([random.choice(list(graph[node]), 2, replace=False).tolist() for node in centres])
    return graph


def friends_of_friends(nodes, random):
    """Jackson and Rogers's growth: a new node meets random nodes, and then some of their neighbours."""
    strangers, friends = random.integers(2, 4), random.integers(2, 7)
    graph = nx.complete_graph(10)
    for new in range(10, nodes):
        met = random.integers(new, size=strangers).tolist()
        around = [other for node in met for other in graph[node]]
        graph.add_edges_from((new, other) for other in met + random.choice(around, friends).tolist())
    return graph


def forest_fire(nodes, random):
    """A new node links to the nodes that a fire reaches from two random ones."""
    spread = random.uniform(0.25, 0.4)
    graph = nx.complete_graph(3)
    for new in range(3, nodes):
        burnt = list(set(random.integers(new, size=2).tolist()))
        for node in burnt:
            fresh = [other for other in graph[node] if other not in burnt]
            burnt += random.permutation(fresh)[: random.geometric(1 - spread) - 1].tolist()
        graph.add_edges_from((new, other) for other in burnt)
    return graph


def households(nodes, random):
    """Small cliques that don't overlap, joined by random links."""
    homes = np.split(np.arange(nodes), random.integers(2, random.integers(6, 14), nodes).cumsum())
    outside = _random_cliques(_weights(nodes, random), 2, random.uniform(1, 4), random)
    return _graph([pair for home in homes for pair in combinations(home, 2)], outside)


def overlapping_groups(nodes, random):
    """Each node is in two independent sets of flat blocks."""
    weight, groups = _weights(nodes, random), np.arange(nodes) // random.choice([8, 12, 20, 30])
    return nx.compose(*(_blocks(weight, random.permutation(groups), random) for _ in range(2)))


def line_graph(nodes, random):
    """The links of a random network, linked where they share an end."""
    base = nx.gnm_random_graph(int(nodes / random.uniform(1.5, 4)), nodes, seed=seed_from(random))
    return nx.convert_node_labels_to_integers(nx.line_graph(base))


def gaussian_partition(nodes, random):
    size = random.choice([10, 20, 40])
    inside, outside = random.uniform(0.3, 0.8), random.uniform(1, 4) / nodes
    sizes = np.maximum(random.normal(size, size / 3, nodes // size), 3).astype(int).tolist()
    return nx.random_partition_graph(sizes, inside, outside, seed=seed_from(random))


def lfr(nodes, random):
    """Lancichinetti, Fortunato and Radicchi's benchmark."""
    return nx.LFR_benchmark_graph(
        nodes,
        random.uniform(2.2, 3),
        1.5,
        random.uniform(0.05, 0.3),
        min_degree=int(random.integers(4, 9)),
        max_degree=30,
        min_community=15,
        max_community=60,
        max_iters=5_000,
        seed=seed_from(random),
    )


def ring_of_cliques(nodes, random):
    """A circle, but with triangles at one scale only."""
    size = int(random.choice([4, 6, 10, 16]))
    graph = nx.ring_of_cliques(nodes // size, size)
    return _graph(graph.edges, _random_cliques(np.ones(len(graph)), 2, random.uniform(0, 0.5), random))


def tree_of_cliques(nodes, random):
    """Each new clique shares one node with the network so far, and a few random links cross the tree."""
    size, links, count = int(random.integers(3, 8)), [], 1
    while count < nodes:
        links += combinations([random.integers(count), *range(count, count + size - 1)], 2)
        count += size - 1
    return _graph(links, _random_cliques(np.ones(count), 2, random.uniform(0.3, 1.5), random))


def twins(nodes, random):
    """Every node of a preferential-attachment network becomes a clique whose members share its links."""
    size = int(random.integers(2, 5))
    base = nx.barabasi_albert_graph(nodes // size, int(random.integers(2, 4)), seed=seed_from(random))
    graph = nx.convert_node_labels_to_integers(nx.strong_product(base, nx.complete_graph(size)))
    return _graph([link for link in graph.edges if random.random() < 0.85])


def squared(nodes, random):
    """Nodes within two steps of each other in a sparse random network."""
    return nx.power(_graph(_random_cliques(np.ones(nodes), 2, random.uniform(2.5, 4), random)), 2)


def intersection(nodes, random):
    """Nodes are linked if they share any of their few random tags."""
    tags = random.integers(nodes // random.integers(2, 6), size=(nodes, random.integers(2, 4)))
    return _graph(*(combinations(np.flatnonzero((tags == tag).any(axis=1)), 2) for tag in np.unique(tags)))


def clustered_points(nodes, random):
    """Nearest neighbours among points in 30 dimensions, which lie in clouds of one size."""
    clouds = random.normal(size=(nodes // random.choice([15, 30, 60]), 30))
    points = clouds[np.arange(nodes) % len(clouds)] + random.normal(0, random.uniform(0.8, 1.2), (nodes, 30))
    nearest = KDTree(points).query(points, int(random.integers(5, 12)))[1]
    return _graph([(node, other) for node, row in enumerate(nearest) for other in row])


def swapped_for_triangles(nodes, random):
    """A random network, with links swapped to close triangles while every degree stays the same."""
    graph = _graph(_random_cliques(_weights(nodes, random), 2, random.uniform(5, 10), random))
    centres = [node for node in graph if len(graph[node]) > 1]
    for centre in random.choice(centres, nodes * random.integers(4, 12)):
        one, other = random.choice(list(graph[centre]), 2, replace=False)
        far, other_far = (random.choice(list(graph[node])) for node in (one, other))
        old, new = [(one, far), (other, other_far)], [(one, other), (far, other_far)]
        distinct = len({centre, one, other, far, other_far}) == 5
        free = distinct and not any(graph.has_edge(*link) for link in new)
        if free and not any(nx.common_neighbors(graph, *link) for link in old):
            graph.remove_edges_from(old)
            graph.add_edges_from(new)
    return nx.convert_node_labels_to_integers(graph)


def blocks_and_core(nodes, random):
    """Flat blocks, with a few hubs that link to nodes everywhere."""
    hubs = random.integers(5, 30)
    spokes = zip(random.integers(hubs, size=2 * nodes), random.integers(nodes, size=2 * nodes), strict=True)
    return _graph(flat_blocks(nodes, random).edges, spokes, combinations(range(hubs), 2))


def acquaintances(nodes, random):
    """Davidsen, Ebel and Bornholdt's model: people introduce their friends, and are sometimes replaced."""
    graph, turnover = nx.empty_graph(nodes), random.uniform(0.12, 0.25)
    for node in random.integers(nodes, size=40 * nodes).tolist():
        friends = list(graph[node])
        pair = (
            random.choice(friends, 2, replace=False) if len(friends) > 1 else (node, random.integers(nodes))
        )
        graph.add_edge(*map(int, pair))
        if random.random() < turnover:
            leaver = int(random.integers(nodes))
            graph.remove_edges_from(list(graph.edges(leaver)))
            graph.add_edge(leaver, int(random.integers(nodes)))
    return _graph(graph.edges)


def ring_with_hubs(nodes, random):
    """A ring lattice, laid over a preferential-attachment network that knows nothing of it."""
    hubs = nx.barabasi_albert_graph(nodes, int(random.integers(1, 4)), seed=seed_from(random))
    ring = nx.circulant_graph(nodes, range(1, random.integers(3, 6)))
    return _graph(ring.edges, random.permutation(nodes)[np.array(hubs.edges)])


def blocks_in_blocks(nodes, random):
    """Two typical scales: small blocks, inside blocks of a few of them."""
    weight, small = _weights(nodes, random), np.arange(nodes) // random.choice([6, 10, 15])
    return nx.compose(*(_blocks(weight, groups, random, degree=6) for groups in (small, small // 3)))


def local_geometry(nodes, random):
    """An S¹ network that keeps its links only inside short arcs. The rest are rewired."""
    truth = nl.generate_s1(
        nodes, gamma=random.uniform(2.5, 4), beta=random.uniform(2, 5), seed=seed_from(random)
    )
    arc = truth.theta.argsort().argsort() // random.choice([10, 20, 30])
    links = np.column_stack(truth.network.links()[:2])
    inside = arc[links[:, 0]] == arc[links[:, 1]]
    return _graph(links[inside], random.permutation(links[~inside].ravel()).reshape(-1, 2))


def wheels(nodes, random):
    """Hubs, each with a ring of its own followers, joined by random links."""
    groups = np.split(np.arange(nodes), np.cumsum(random.integers(5, 30, nodes)))
    rims = [nx.wheel_graph(group.tolist()).edges for group in groups if len(group)]
    return _graph(*rims, _random_cliques(np.ones(nodes), 2, random.uniform(0.5, 2), random))


def decorated_links(nodes, random):
    """A preferential-attachment network in which new nodes close a triangle over random links."""
    base = nx.barabasi_albert_graph(nodes // 3, int(random.integers(2, 4)), seed=seed_from(random))
    under = random.choice(list(base.edges), nodes - len(base))
    return _graph(base.edges, [(new, end) for new, link in enumerate(under, len(base)) for end in link])


def growing_teams(nodes, random):
    """Each team takes newcomers, and veterans in proportion to the teams that they have been in."""
    size, veterans, places, links, count = random.integers(3, 7), random.uniform(0.5, 0.75), [0], [], 1
    while count < nodes:
        old = random.binomial(size, veterans)
        team = [places[place] for place in random.integers(len(places), size=old)]
        team += range(count, count + size - old)
        count += size - old
        places += team
        links += combinations(team, 2)
    return _graph(links)


def caves_on_a_grid(nodes, random):
    """Dense groups, each linked to its four neighbours on a square grid."""
    size = int(random.choice([6, 10, 15]))
    side = round(np.sqrt(nodes / size))
    caves = nx.planted_partition_graph(side**2, size, random.uniform(0.5, 0.9), 0, seed=seed_from(random))
    grid = np.array(nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)).edges)
    return _graph(caves.edges, grid * size + random.integers(size, size=grid.shape))


def random_walk_growth(nodes, random):
    """A new node links to random nodes, and to the next step of a walk from each."""
    graph, starts = nx.complete_graph(5), random.integers(2, 5)
    for new in range(5, nodes):
        met = random.integers(new, size=starts).tolist()
        graph.add_edges_from(
            [(new, other) for node in met for other in (node, int(random.choice(list(graph[node]))))]
        )
    return graph


def mixed_membership(nodes, random):
    """Each node is in one to three groups, and each group is a dense random network."""
    count = nodes // random.choice([6, 10, 20])
    member = np.repeat(np.arange(nodes), random.choice([1, 1, 2, 3], nodes))
    group, chance = random.integers(count, size=len(member)), random.uniform(0.3, 0.8)
    pairs = [pair for each in range(count) for pair in combinations(member[group == each], 2)]
    return _graph(pair for pair in pairs if random.random() < chance)


def pure_triad_growth(nodes, random):
    """Holme–Kim where nearly every link closes a triangle, so that almost none is a shortcut."""
    return nx.powerlaw_cluster_graph(
        nodes, int(random.integers(2, 7)), random.uniform(0.95, 1), seed_from(random)
    )


def pure_duplication(nodes, random):
    """Duplication with no random links at all."""
    copied, joined = random.uniform(0.3, 0.55), random.uniform(0.3, 0.9)
    return nx.partial_duplication_graph(nodes, 5, copied, joined, seed=seed_from(random))


def uneven_triad_growth(nodes, random):
    """A new node links to a popular one and to some of its neighbours, in a number that varies."""
    graph, ends, mean = nx.complete_graph(4), [0, 1, 2, 3], random.uniform(1.5, 5)
    for new in range(4, nodes):
        first = ends[random.integers(len(ends))]
        others = [first, *random.permutation(list(graph[first]))[: random.geometric(1 / mean)].tolist()]
        if random.random() < 0.3:
            others.append(int(random.integers(new)))
        graph.add_edges_from((new, other) for other in others)
        ends += [new, *others]
    return graph


def copying(nodes, random):
    """A new node links to a random one, and to each of its neighbours with a fixed chance."""
    graph, copied = nx.complete_graph(3), random.uniform(0.25, 0.5)
    for new in range(3, nodes):
        parent = int(random.integers(new))
        others = [parent, *(other for other in graph[parent] if random.random() < copied)]
        graph.add_edges_from((new, other) for other in others)
    return graph


def divided_duplicates(nodes, random):
    """A node splits in two, and each of its links stays with one of them or with both."""
    graph, shared, joined = nx.complete_graph(5), random.uniform(0.35, 0.55), random.uniform(0.5, 1)
    for new in range(5, nodes):
        parent = int(random.integers(new))
        graph.add_node(new)
        for other in list(graph[parent]):
            luck = random.random()
            if luck < (1 + shared) / 2:
                graph.add_edge(new, other)
            if shared <= luck < (1 + shared) / 2:
                graph.remove_edge(parent, other)
        graph.add_edge(new, parent if random.random() < joined else int(random.integers(new)))
    return graph


def late_introductions(nodes, random):
    """At each step a new node links to a random one, or a pair that once shared a neighbour is linked."""
    graph, pending, closing = nx.path_graph(2), [], random.uniform(0.5, 0.8)
    while len(graph) < nodes:
        if pending and random.random() < closing:
            graph.add_edge(*pending.pop(random.integers(len(pending))))
        else:
            new, met = len(graph), int(random.integers(len(graph)))
            pending += [(new, other) for other in graph[met]]
            graph.add_edge(new, met)
    return graph


def active_nodes(nodes, random):
    """A new node links to the few active ones and replaces one of them. Some links go to hubs instead."""
    size, astray = int(random.integers(3, 8)), random.uniform(0.1, 0.4)
    graph, active, ends = nx.complete_graph(size), list(range(size)), list(range(size))
    for new in range(size, nodes):
        others = [ends[random.integers(len(ends))] if random.random() < astray else each for each in active]
        graph.add_edges_from((new, other) for other in others)
        ends += [new, *others]
        chance = 1 / np.array([len(graph[node]) for node in active])
        active[random.choice(size, p=chance / chance.sum())] = new
    return graph


def blocks_by_degree(nodes, random):
    """Nodes of like degree form dense blocks, and spend their other links at random."""
    degree = np.sort(np.rint(random.uniform(2, 5) * _weights(nodes, random))).astype(int)
    chance, links, start = random.uniform(0.5, 0.9), [], 0
    while start < nodes:
        block = range(start, min(start + degree[start] + 1, nodes))
        links += [pair for pair in combinations(block, 2) if random.random() < chance]
        start = block.stop
    return _graph(links, _random_cliques(degree, 2, (1 - chance) * degree.mean(), random))


def fans(nodes, random):
    """Small cliques, each wholly linked to one or two hubs of a random core."""
    hubs = nodes // random.choice([10, 20, 40])
    weight = _weights(hubs, random)
    links = _random_cliques(weight, 2, random.uniform(3, 8), random)
    for clique in np.array_split(np.arange(hubs, nodes), nodes // random.integers(2, 6)):
        patrons = random.choice(hubs, random.integers(1, 3), p=weight / weight.sum())
        links += combinations([*clique, *patrons], 2)
    return _graph(links)


def rows_and_columns(nodes, random):
    """Many small tables, whose nodes may be linked if they share a row or a column, and some random links."""
    side, chance = int(random.integers(4, 8)), random.uniform(0.6, 1)
    tables = np.arange(nodes // side**2 * side**2).reshape(-1, side, side)
    lines = [line for table in tables for line in (*table, *table.T)]
    inside = [pair for line in lines for pair in combinations(line, 2) if random.random() < chance]
    return _graph(inside, _random_cliques(np.ones(tables.size), 2, random.uniform(0.5, 2), random))


def rewired_triangulation(nodes, random):
    """A triangulation of random points in a square, with a fifth to two fifths of its links rewired."""
    triangles = Delaunay(random.random((nodes, 2))).simplices
    links = _graph(*(combinations(corners, 2) for corners in triangles)).edges
    return _partly_rewired(links, random.uniform(0.2, 0.4), random)


def teams_in_departments(nodes, random):
    """Random teams, most of which are drawn from one department of a typical size."""
    size, weight = int(random.integers(3, 6)), _weights(nodes, random)
    departments = np.array_split(np.arange(nodes), nodes // random.choice([20, 40, 60]))
    inside = [each[np.array(_random_cliques(weight[each], size, 2, random))] for each in departments]
    return _graph(*inside, _random_cliques(weight, size, random.uniform(0.2, 0.8), random))


def stacked_cliques(nodes, random):
    """Each new node joins a random small clique. Then some of the links are rewired."""
    size = int(random.integers(2, 5))
    cliques, links = [tuple(range(size))], list(combinations(range(size), 2))
    for new in range(size, nodes):
        base = cliques[random.integers(len(cliques))]
        links += [(new, other) for other in base]
        cliques += [(*rest, new) for rest in combinations(base, size - 1)]
    return _partly_rewired(links, random.uniform(0.1, 0.3), random)


def citations(nodes, random):
    """A paper cites a few recent or random ones, and one or two of the papers that each of them cites."""
    cited, reach = [[1], [2], [0]], int(random.choice([30, 100, nodes]))
    for new in range(3, nodes):
        read = random.integers(max(new - reach, 0), new, random.integers(2, 4)).tolist()
        copied = [other for each in read for other in random.choice(cited[each], random.integers(1, 3))]
        cited.append([*read, *copied, random.integers(new)])
    return _graph((paper, other) for paper, others in enumerate(cited) for other in others)


def fading_friendships(nodes, random):
    """Links form at random or between friends of friends, and random ones break."""
    links = _random_cliques(np.ones(nodes), 2, random.uniform(5, 10), random)
    graph, strangers = _graph(links), random.uniform(0.05, 0.3)
    links = list(graph.edges)
    for place in random.integers(len(links), size=5 * len(links)):
        one, friend = random.permutation(links[random.integers(len(links))]).tolist()
        other = int(random.choice(nodes if random.random() < strangers else list(graph[friend])))
        if one != other and not graph.has_edge(one, other):
            graph.remove_edge(*links[place])
            graph.add_edge(one, other)
            links[place] = one, other
    return _graph(links)


def words_in_a_window(nodes, random):
    """Words are linked if they come close together in random sentences, each of which has a topic."""
    weight = 1 / random.permutation(np.arange(1, nodes + 1)) ** random.uniform(0.5, 0.9)
    topics = np.array_split(np.arange(nodes), random.choice([1, 5, 20]))
    links = []
    for number in range(nodes // 2):
        topic = topics[number % len(topics)]
        sentence = random.choice(topic, 7, p=weight[topic] / weight[topic].sum())
        sentence[random.integers(7)] = random.integers(nodes)
        links += [pair for gap in (1, 2) for pair in zip(sentence, sentence[gap:], strict=False)]
    return _graph(links)


def islands(nodes, random):
    """Small squares of points that are linked if near, joined by random links."""
    size, degree = int(random.choice([15, 25, 40])), random.uniform(6, 12)
    points = random.random((nodes, 2)) + 3 * (np.arange(nodes) // size)[:, None]
    near = KDTree(points).query_pairs(np.sqrt(degree / size / np.pi), output_type="ndarray")
    return _graph(near, _random_cliques(_weights(nodes, random), 2, random.uniform(0.5, 2), random))


def core_and_followers(nodes, random):
    """A dense random core. Every other node links to a few core nodes, and sometimes to another follower."""
    core = int(random.integers(15, 50))
    inside = nx.gnp_random_graph(core, random.uniform(0.3, 0.8), seed=seed_from(random)).edges
    followers = np.repeat(np.arange(core, nodes), random.integers(1, 6, nodes - core))
    spokes = zip(followers, random.integers(core, size=len(followers)), strict=True)
    return _graph(inside, spokes, _random_cliques(np.ones(nodes), 2, random.uniform(0, 1.5), random))


def blown_up_hubs(nodes, random):
    """Each node of a preferential-attachment network becomes a dense group, with a member for each link."""
    links = int(random.integers(2, 4))
    base = nx.barabasi_albert_graph(nodes // (2 * links), links, seed=seed_from(random))
    owner, chance = np.array(base.edges).ravel(), random.uniform(0.6, 1)
    inside = [pair for node in base for pair in combinations(np.flatnonzero(owner == node), 2)]
    return _graph(np.arange(len(owner)).reshape(-1, 2), [pair for pair in inside if random.random() < chance])


def homes_and_schools(nodes, random):
    """Everyone has a home, which is a clique, and a class or an office, which is a random network."""
    homes = np.array_split(np.arange(nodes), nodes // random.integers(3, 6))
    places = random.permutation(nodes) // random.choice([10, 20, 30])
    by_day = _blocks(np.ones(nodes), places, random, degree=random.uniform(3, 10))
    return _graph(by_day.edges, *(combinations(home, 2) for home in homes))


def fit_get_richer(nodes, random):
    """A new node picks two nodes by fitness times degree, and links to them and some of their neighbours."""
    graph, fitness, friends = nx.complete_graph(5), random.random(nodes), int(random.integers(1, 5))
    degree = np.where(np.arange(nodes) < 5, 4, 0)
    for new in range(5, nodes):
        met = random.choice(nodes, 2, p=fitness * degree / (fitness @ degree)).tolist()
        others = list(
            {*met, *(other for each in met for other in random.choice(list(graph[each]), friends).tolist())}
        )
        graph.add_edges_from((new, other) for other in others)
        degree[others] += 1
        degree[new] = len(others)
    return graph


def short_ribbons(nodes, random):
    """Short strips in which each node links to the next few, joined by random links."""
    strips = np.array_split(np.arange(nodes), nodes // random.choice([10, 20, 30]))
    gaps = range(1, random.integers(3, 6))
    inside = [pair for strip in strips for gap in gaps for pair in zip(strip, strip[gap:], strict=False)]
    return _graph(inside, _random_cliques(_weights(nodes, random), 2, random.uniform(0.5, 3), random))


# The verdicts' limits were set on these models.
CALIBRATION = (
    *(holme_kim, random_triangles, random_cliques, flat_blocks, degree_corrected_blocks, caveman),
    *(projection, duplication, small_world, uneven_blocks, closed_triads, friends_of_friends),
    *(blocks_with_hubs, cliques_with_hubs, forest_fire, households, overlapping_groups, line_graph, lfr),
    *(gaussian_partition, ring_of_cliques, tree_of_cliques, twins, squared, intersection, clustered_points),
    *(swapped_for_triangles, blocks_and_core, acquaintances, ring_with_hubs, blocks_in_blocks, wheels),
    *(local_geometry, decorated_links, growing_teams, caves_on_a_grid, random_walk_growth, mixed_membership),
    *(pure_triad_growth, pure_duplication, uneven_triad_growth, copying, divided_duplicates, active_nodes),
    *(late_introductions, blocks_by_degree, fans, rows_and_columns, rewired_triangulation),
    teams_in_departments,
)
# These set no limit.
HELD_OUT = (
    *(stacked_cliques, citations, fading_friendships, words_in_a_window, islands, core_and_followers),
    *(blown_up_hubs, homes_and_schools, fit_get_richer, short_ribbons),
)
UNSTRUCTURED = (random_graph, preferential_attachment, configuration_model)
# In these the oldest nodes are the best linked, and form an earlier stage of the same network.
GROWN = (
    *(holme_kim, duplication, friends_of_friends, forest_fire, twins, tree_of_cliques, growing_teams),
    *(random_walk_growth, pure_triad_growth, pure_duplication, uneven_triad_growth, copying),
    *(late_introductions, stacked_cliques, fit_get_richer),
)
# These grow by local steps alone. At the end of their range they are random trees or random (1, 2)-flowers.
NESTED = (pure_triad_growth, pure_duplication, copying, late_introductions)


def seed_from(random):
    return int(random.integers(2**31))


def _weights(nodes, random):
    """Expected degrees, up to a factor: from a heavy tail to nearly equal."""
    gamma = random.choice([2.3, 2.5, 3, 4, 20])
    return np.minimum(1 + random.pareto(gamma - 1, nodes), np.sqrt(nodes))


def _graph(*lists_of_links):
    return nx.Graph(
        (int(one), int(other)) for links in lists_of_links for one, other in links if one != other
    )


def _partly_rewired(links, share, random):
    links = np.array(links)
    moved = random.random(len(links)) < share
    return _graph(links[~moved], random.permutation(links[moved].ravel()).reshape(-1, 2))


def _random_cliques(weight, size, per_node, random):
    nodes = len(weight)
    cliques = random.choice(nodes, (int(per_node * nodes / size), size), p=weight / weight.sum())
    return [pair for clique in cliques for pair in combinations(clique, 2)]


def _equal_groups(nodes, random):
    sizes = [size for size in (8, 12, 20, 30, 50, 80, 125, 250) if size <= nodes / 4]
    return np.arange(nodes) // random.choice(sizes)


def _blocks(weight, groups, random, degree=None):
    degree, mixing = degree or random.uniform(6, 20), random.uniform(0.05, 0.35)
    links = [_random_cliques(weight, 2, mixing * degree, random)]
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        links.append(members[np.array(_random_cliques(weight[members], 2, (1 - mixing) * degree, random))])
    return _graph(*links)
