"""The bundled players and commands blame faulty rules on the game."""

import pytest

import turnkit
from hard_cases import ROW, SEARCH
from support import COUNTDOWN, mostly_slow, write


@pytest.mark.parametrize("name", ["colors", "promising_moves", "solved_states"])
@pytest.mark.parametrize("member", ["{}: int = option(3)", "def {}(self, a, b): return 1"])
def test_a_name_alone_is_no_protocol(engine, monkeypatch, name, member):
    monkeypatch.setattr("turnkit._cli.terminal._has_color", lambda stream: True)
    write("g.py", f"{COUNTDOWN}    {member.format(name)}\n")
    assert engine("play g.py:Countdown --p1 optimal --p2 minimax").status == 0


FAULTS = {
    "def moves(self, state): return [2, 3] if state[0] > 2 else []": "has no moves",
    "def apply(self, state, move): return (state[0] - move + 0 // (state[0] - 2), 1 - state[1])": "ZeroDivisionError",
}


@pytest.mark.parametrize(
    "player",
    mostly_slow(["minimax:depth=9", "mcts", "optimal", "bot.py:search"], ["mcts", "optimal"]),
)
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.many_processes
def test_a_fault_in_the_rules_is_the_games(engine, player, fault):
    write("g.py", f"{COUNTDOWN}    {fault}\n")
    write("bot.py", SEARCH)
    for line in (
        f"play g.py:Countdown --p2 random --p1 {player}",
        f"tournament g.py:Countdown {player} {player}",
    ):
        run = engine(line)
        assert (run.status, FAULTS[fault] in run.err, "forfeit" in run.out) == (2, True, False)


@pytest.mark.parametrize("body", ["1 / 0", "None"])
@pytest.mark.many_processes
def test_a_fault_in_evaluate_is_the_games(engine, body):
    write("g.py", f"{COUNTDOWN}    def evaluate(self, state, seat): return {body}\n")
    run = engine("tournament g.py:Countdown minimax:depth=2 random")
    assert (run.status, "Countdown" in run.err) == (2, True)


ON_BOARD = "b = {}; b[move] = 'XO'[state[1]]; return ''.join(b), 1 - state[1]"
IMPURE = {
    "self.b": ("", "def __init__(self): self.b = ['.'] * 6", ON_BOARD.format("self.b")),
    "Row.b": ("", "b = ['.'] * 6", ON_BOARD.format("self.b")),
    "the global B": ("B = ['.'] * 6", "", ON_BOARD.format("B")),
    "a default argument of board": (
        "def board(b=['.'] * 6): return b",
        "",
        ON_BOARD.format("board()"),
    ),
    "self.seat": ("", "seat = 0", "self.seat ^= 1; return self.marked(state, move)[0], self.seat"),
    "the global KNOWN": (
        "KNOWN = {}",
        "",
        "return KNOWN.setdefault((state[0].count('.'), move), self.marked(state, move))",
    ),
}


def row(top, members, apply):
    write("row.py", ROW.format(top=top, members=members, apply=apply))
    return "row.py:Row"


@pytest.mark.parametrize("name", IMPURE)
def test_no_command_gives_a_value_and_the_variable_is_named(engine, name):
    game = row(*IMPURE[name])
    for command in (
        "solve",
        "tree",
        "perft",
        "play --p1 mcts --p2 random",
        "play --p1 textbook.minimax --p2 random",
    ):
        run = engine(f"{command} {game}")
        assert run.status == 2 and f"change {name}, and" in run.err


@pytest.mark.many_processes
def test_check_names_the_variable_and_grade_gives_no_mark(engine):
    game = row(*IMPURE["self.b"])
    problem = engine(f"check {game} --json").json["problems"][0]
    assert problem["rule"] == "immutable" and "self.b" in problem["message"]
    run = engine(f"grade {game} random")
    assert run.status == 2 and "self.b" in run.err


@pytest.mark.many_processes
def test_check_sees_through_an_adapters_copy(engine):
    write(
        "spoil.py",
        """
        class Spoil:
            initial = ("MAX", [2])
            def to_move(self, state): return state[0]
            def actions(self, state): return list(range(1, state[1][0] + 1))
            def result(self, state, move):
                state[1][0] -= move
                return ("MIN" if state[0] == "MAX" else "MAX", state[1])
            def terminal_test(self, state): return state[1][0] == 0
            def utility(self, state, player): return -1 if state[0] == player else 1
        """,
    )
    assert engine("check spoil.py:Spoil --json").json["problems"][0]["rule"] == "immutable"
    assert engine("solve spoil.py:Spoil --json").json["best_moves"] == ["2"]


def test_a_hidden_game_with_a_pot_outside_the_state(plugins):
    class Pot(type(plugins.game("rps"))):
        pot = [0]  # noqa: RUF012

        def outcome(self, state):
            self.pot[0] += 1
            payoffs = super().outcome(state)
            return payoffs and tuple(payoff * self.pot[0] for payoff in payoffs)

    with pytest.raises(turnkit.RuleError, match=r"Pot\.pot"):
        turnkit.solve(Pot(), plugins=plugins)


@pytest.mark.parametrize(
    ("base", "depth"), [("HiddenGame", 3), pytest.param("Game", 60_000, marks=pytest.mark.slow)]
)
def test_equilibria_and_compiled_search_refuse_probabilities_that_dont_sum_to_one(
    engine, base, depth
):
    write(
        "die.py",
        f"""
        from turnkit import *
        class Die({base}):
            def start(self): return (0, CHANCE)
            def turn(self, state): return state[1]
            def chances(self, state): return [(1, 0.5), (2, 0.5 if state[0] < {depth} else 0.25)]
            def moves(self, state): return [1]
            def apply(self, state, move): return (state[0] + move, 0 if state[1] else CHANCE)
            def outcome(self, state): return (1, -1) if state[0] > {depth} + 5 else None
            def observe(self, state, seat): return seat
        """,
    )
    run = engine("solve die.py:Die --value-only")
    assert run.status == 2 and "sum to 0.75" in run.err
