"""Answers with values, searches that are given a heuristic, and forms that could be mistaken."""

import pytest
from easyAI.games.Awele import Awele

import turnkit
from support import COURSES, marks, write

PAIRS = """
def search(game, state, player):
    if game.is_terminal(state): return int(game.utility(state, player)), None
    pairs = [(search(game, game.result(state, a), player)[0], a) for a in game.actions(state)]
    return (max if state.to_move == player else min)(pairs)
def value_first(game, state): return search(game, state, state.to_move)
def move_first(game, state): return value_first(game, state)[::-1]
"""


@pytest.mark.parametrize("function", ["value_first", "move_first"])
@pytest.mark.slow
def test_a_move_may_come_with_its_value(engine, function):
    write("p.py", PAIRS)
    assert marks(engine, f"nim --sticks 10 p.py:{function}")[1]["mark"] == 100
    line = f"play nim --sticks 10 --p1 p.py:{function} --p2 optimal --json"
    assert engine(line).json["winner"] == "p1"


@pytest.mark.slow
def test_a_pair_that_can_be_read_both_ways_is_not_guessed_at(engine):
    write("p.py", "def f(n): return 1, 2")
    line = "play nim --p2 random --max-moves 1 --json --p1"
    message = engine(line, "p.py:f").json["cause"]["message"]
    assert "form=turnkit+value-move" in message
    assert "form=turnkit+move-value" in message
    assert engine(line, "p.py:f:form=value-move").json["moves"] == ["2"]


@pytest.mark.slow
def test_a_row_and_a_column_are_no_value_and_move(engine):
    write("p.py", "def f(board): return divmod(board.index('.'), 3)")
    _, result = marks(engine, "tictactoe p.py:f --sample 100")
    assert (result["legal"], result["mark"]) == (0, 0)


EXPECTATION = """
def worth(game, state, action, player):
    after = game.result(state, action)
    if game.terminal_test(after): return game.utility(after, player)
    total = 0
    for chance in game.chances(after):
        rolled = game.outcome(after, chance)
        pick = max if rolled.to_move == player else min
        total += game.probability(chance) * pick(worth(game, rolled, a, player) for a in game.actions(rolled))
    return total
def f(game, state): return max(game.actions(state), key=lambda a: worth(game, state, a, game.to_move(state)))
"""
DICE = """
from turnkit import CHANCE, Game
class Race(Game):
    "Walk one step, or toss for none or three. Whoever brings the total to 0 wins."
    def start(self): return (6, 0, False, 5)
    def turn(self, s): return CHANCE if s[2] else s[1]
    def moves(self, s): return ["walk", "toss"]
    def chances(self, s): return [(0, 0.4), (3, 0.6)]
    def apply(self, s, m):
        if m == "toss": return (s[0], s[1], True, s[3])
        return (s[0] - (1 if m == "walk" else m), 1 - s[1], False, s[3] - 1)
    def outcome(self, s):
        if s[0] <= 0: return (1, -1) if s[1] else (-1, 1)
        return None if s[3] else (0, 0)
"""


@pytest.mark.slow
def test_a_search_over_aimas_chance_nodes_on_any_game(engine):
    write("p.py", EXPECTATION)
    write("g.py", DICE)
    _, result = marks(engine, "g.py:Race p.py:f")
    assert (result["mark"], result["decisive"] > 5) == (100, True)


SEARCHES = """
import heapq
def astar(problem, h):
    todo, seen = [(0, 0, problem.getStartState(), [])], set()
    while todo:
        _, _, state, path = heapq.heappop(todo)
        if problem.isGoalState(state): return path
        seen.add(state)
        for after, move, _ in problem.getSuccessors(state):
            if after not in seen:
                cost = problem.getCostOfActions(path + [move])
                heapq.heappush(todo, (cost + h(after, problem), cost, after, path + [move]))
def cost(problem): return problem.getCostOfActions(astar(problem, lambda *_: 0))
def too_dear(problem): return cost(problem) + 1

class Steps:
    def getStartState(self): return 0
    def isGoalState(self, state): return state == 4
    def getSuccessors(self, state): return [(state + n, f"up{n}", 2 * n - 1) for n in (1, 2) if state + n <= 4]
"""


@pytest.mark.parametrize("game", [["sliding", "--tiles", "0,3,2,1"], [COURSES / "book.py:Romania"]])
@pytest.mark.slow
def test_a_search_may_take_a_heuristic_or_return_only_the_cost(engine, game):
    write("s.py", SEARCHES)
    results = engine("grade --json", *game, "s.py:astar", "s.py:cost", "s.py:too_dear").json
    assert [(r["task"], r["mark"]) for r in results["results"]] == [
        ("search", 100),
        ("search", 100),
        ("search", 0),
    ]


def test_a_problem_with_berkeleys_names(engine):
    write("s.py", SEARCHES)
    found = engine("solve s.py:Steps --json").json
    assert (found["cost"], found["moves"]) == (4, ["up1"] * 4)


@pytest.mark.many_processes
def test_a_bug_at_one_position_is_not_hidden_by_another_form(engine):
    write("h.py", "def h(tiles):\n    return [][0] if tiles == (0, 3, 2, 1) else 0")
    _, result = marks(engine, "sliding --tiles 0,3,2,1 h.py:h")
    assert "IndexError" in result["mistakes"][0]["reason"]


@pytest.mark.slow
def test_two_readings_are_both_named(engine):
    write(
        "h.py",
        "def h(tiles):\n    tiles.reverse()\n    return len(tiles) * (tiles[0] not in (0, [3, 0]))",
    )
    _, result = marks(engine, "sliding --tiles 0,3,2,1 h.py:h")
    assert "--form list or --form rows" in result["error"]


@pytest.mark.parametrize("parameters", ["obs, config=None", "obs=None, config=None", "obs, config"])
@pytest.mark.slow
def test_a_kaggle_agent_gets_its_configuration_and_its_real_time(plugins, parameters):
    write(
        "k.py", f"def agent({parameters}): return int(config.actTimeout + obs.remainingOverageTime)"
    )
    game = plugins.game("connect4")
    with turnkit.Runner(game, plugins, time_limit=5) as runner, runner.process("k.py:agent") as bot:
        assert bot.move(game.start(), 0) == "6"


def test_an_easyai_game_that_doesnt_say_who_won_is_never_a_draw(plugins):
    with pytest.raises(turnkit.Unsupported, match=r"ends at Awele\(players=.*scoring\(self\)"):
        plugins.game(Awele)

    class Scored(Awele):
        def scoring(self):
            return self.player.score - self.opponent.score

    assert turnkit.play(Scored, ["random"] * 2, seed=1, plugins=plugins).ending == "finished"


def test_messages_show_a_courses_own_objects(engine):
    source = (COURSES / "shapes.py").read_text().replace("return not self.left", "return False")
    write("g.py", source)
    assert "position InPlace(left=" in engine("solve g.py:InPlace").err


@pytest.mark.slow
def test_a_search_over_chance_nodes_plays_a_game_without_chance(engine):
    write("p.py", EXPECTATION)
    assert engine("play nim --sticks 6 --p1 p.py:f --p2 optimal --json").json["winner"] == "p1"


@pytest.mark.slow
def test_a_path_is_read_whole_where_moves_and_positions_are_both_numbers(engine):
    write(
        "s.py",
        """
        class Stairs:
            def getStartState(self): return 0
            def isGoalState(self, state): return state == 4
            def getSuccessors(self, state): return [(state + n, n, 2 * n - 1) for n in (1, 2) if state + n <= 4]
        def positions(problem): return list(range(problem.getStartState(), 5))
        def moves(problem): return [1] * (4 - problem.getStartState())
        """,
    )
    results = engine("grade s.py:Stairs s.py:positions s.py:moves --json").json["results"]
    assert [result["mark"] for result in results] == [100, 100]


@pytest.mark.parametrize(("move", "end"), [("pass", 3), ("self.nmove += 1", 2)])
def test_an_easyai_game_may_end_by_its_count_of_moves(engine, move, end):
    write(
        "g.py",
        f"""
        from easyAI import TwoPlayerGame
        class Three(TwoPlayerGame):
            def __init__(self, players):
                self.players, self.current_player, self.nmove = players, 1, 0
            def possible_moves(self): return ["wait"]
            def make_move(self, move): {move}
            def is_over(self): return self.nmove > {end}
            def scoring(self): return -1
        """,
    )
    found = engine("solve g.py:Three --json").json
    assert (found["value"], found["plies"]) == (1, 3)
