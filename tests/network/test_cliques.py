import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dataome.network.cliques import find_cliques


def search(graph, budget):
    a, b = np.array(graph.edges, int).reshape(-1, 2).T
    return find_cliques(a, b, len(graph), budget=budget)


@given(st.integers(1, 25), st.floats(0, 1), st.integers(0, 1000))
def test_cliques_are_those_of_networkx(size, density, seed):
    graph = nx.gnp_random_graph(size, density, seed)
    cliques, complete = search(graph, 10**6)
    assert complete
    assert sorted(cliques) == sorted(tuple(sorted(c)) for c in nx.find_cliques(graph) if len(c) > 1)


def test_an_exponential_number_of_cliques_gives_a_cover_by_maximal_ones():
    graph = nx.complete_multipartite_graph(*[3] * 40)
    cliques, complete = search(graph, 5000)
    assert not complete
    assert {node for clique in cliques for node in clique} == set(graph)
    assert all([node // 3 for node in clique] == list(range(40)) for clique in cliques)
