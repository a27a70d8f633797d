"""Tarjan's algorithm for the strongly connected components of a graph, without recursion.

In a strongly connected component, every position can be reached from every other. The algorithm
finds each component after all those that it leads to, which is the order for solving them.
"""

from turnkit_fast.kernels import DONE
from turnkit_fast.kernels.graph_tables import Components, Graph, Member
from turnkit_fast.positions import Array


def find_components(graph: Graph, parts: Components, path: Array, waiting: Array) -> int:
    """Fill in `parts`, by depth-first search from the first new position, which reaches them all.

    `path` is the stack of the search. `waiting` is the stack of positions that the search has left
    and that have no component yet. Both begin as zeros.
    """
    members = parts.members
    base = parts.cursor.base
    depth = 0
    waiting_count = 0
    placed_count = 0
    visited_count = 1
    _enter(members[0], visited_count, graph.nodes[base].first)
    while depth >= 0:
        index = path[depth]
        member = members[index]
        if member.next_edge < graph.nodes[base + index + 1].first:
            target = graph.targets[member.next_edge] - base
            member.next_edge += 1
            if target < 0:  # That position was solved earlier.
                continue
            if not members[target].preorder:
                visited_count += 1
                _enter(members[target], visited_count, graph.nodes[base + target].first)
                depth += 1
                path[depth] = target
            elif not members[target].end:  # It has no component yet, so this edge closes a cycle.
                member.lowlink = min(member.lowlink, members[target].preorder)
            continue

        # All edges are done, so leave this position.
        depth -= 1
        waiting[waiting_count] = index
        waiting_count += 1
        if member.lowlink < member.preorder:
            parent = members[path[depth]]
            parent.lowlink = min(parent.lowlink, member.lowlink)
        else:  # It leads to no earlier open position, so it is the root of a component.
            size = _close_component(parts, waiting, waiting_count, placed_count, member.preorder)
            waiting_count -= size
            placed_count += size
    _link_edges(graph, parts)
    return DONE


def _enter(member: Member, preorder: int, first_edge: int) -> None:
    member.preorder = preorder
    member.lowlink = preorder
    member.next_edge = first_edge


def _close_component(
    parts: Components, waiting: Array, waiting_count: int, placed_count: int, root_preorder: int
) -> int:
    """Move a component from the top of `waiting` to the end of `order`, and return its size.

    It consists of its root, which is on top, and all below that were entered after the root.
    """
    members = parts.members
    bottom = waiting_count - 1
    while bottom > 0 and members[waiting[bottom - 1]].preorder > root_preorder:
        bottom -= 1
    size = waiting_count - bottom
    for offset in range(size):
        index = waiting[bottom + offset]
        parts.order[placed_count + offset] = index
        members[index].place = placed_count + offset
        members[index].end = placed_count + size
    return size


def _link_edges(graph: Graph, parts: Components) -> None:
    """Give each position the list of the edges that lead to it from within its own component."""
    members = parts.members
    base = parts.cursor.base
    for index in range(len(members)):
        for edge in graph.edges(base + index):
            if parts.holds(members[index].end, graph.targets[edge]):
                target = members[graph.targets[edge] - base]
                link = edge - graph.nodes[base].first
                parts.links[link].source = index
                parts.links[link].next = target.incoming
                target.incoming = link + 1
