"""Searches for puzzles as students write them: right ones in several styles, and wrong ones."""

import collections
import heapq
import itertools


def _best_first(problem, priority, stops_early=False, newest_first=False):
    tickets = itertools.count(step=-1 if newest_first else 1)
    frontier = [(0, next(tickets), 0, problem.getStartState(), [])]
    closed = set()
    while frontier:
        _, _, cost, state, path = heapq.heappop(frontier)
        if problem.isGoalState(state):
            return path
        if state in closed:
            continue
        closed.add(state)
        for child, move, step in problem.getSuccessors(state):
            if stops_early and problem.isGoalState(child):
                return [*path, move]
            entry = (priority(cost + step, child), next(tickets), cost + step, child, [*path, move])
            heapq.heappush(frontier, entry)
    return None


def bfs(problem):
    paths = {problem.initial: []}
    queue = collections.deque(paths)
    while queue:
        state = queue.popleft()
        for action in problem.actions(state):
            child = problem.result(state, action)
            if child not in paths:
                paths[child] = [*paths[state], action]
                queue.append(child)
                if problem.goal_test(child):
                    return paths[child]
    return None


def ucs(problem):
    return _best_first(problem, lambda cost, state: cost)


def ucs_stops_early(problem):
    return _best_first(problem, lambda cost, state: cost, stops_early=True)


def astar(problem, heuristic=lambda state, problem: 0):
    return _best_first(problem, lambda cost, state: cost + heuristic(state, problem))


def astar_newest_first(problem):
    return _best_first(
        problem, lambda cost, state: cost + problem.heuristic(state), newest_first=True
    )


def astar_own_heuristic(problem):
    def misplaced(tiles):
        return sum(tile not in (0, place) for place, tile in enumerate(tiles, start=1))

    return _best_first(problem, lambda cost, state: cost + misplaced(state))


def greedy(problem, heuristic):
    return _best_first(problem, lambda cost, state: heuristic(state))


def bfs_with_repeats(problem, take=collections.deque.popleft):
    """It marks a state only when it is expanded, and never skips one that is queued twice."""
    queue = collections.deque([(problem.initial, [])])
    expanded = set()
    while queue:
        state, path = take(queue)
        if problem.goal_test(state):
            return path
        expanded.add(state)
        for child, move, _ in problem.getSuccessors(state):
            if child not in expanded:
                queue.append((child, [*path, move]))
    return None


def dfs(problem):
    return bfs_with_repeats(problem, take=collections.deque.pop)
