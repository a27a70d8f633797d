"""Options of games and players, from flags, specs and Python."""

import attrs
import pytest

from support import COUNTDOWN, Countdown, write
from turnkit import TurnkitError

pytestmark = pytest.mark.usefixtures("samples")


FANCY = (
    COUNTDOWN
    + """
import enum, fractions, typing
Colour = enum.Enum("Colour", "red blue")

@attrs.frozen(kw_only=True)
class Fancy(Countdown):
    label: str = option(positional=True, help="A word.")
    first: int = option(0, flag="start")
    seed: int = 0
    json: bool = False
    rate: "float | None" = None
    mode: typing.Literal["easy", "hard"] = "easy"
    colour: Colour = Colour.red
    shape: tuple[int, ...] = (1,)
    share: fractions.Fraction = option(fractions.Fraction(1), parser=fractions.Fraction)
    code: int = option(0, parser=lambda text: int(text, 16))

    def __attrs_post_init__(self):
        if self.first == 13:
            raise ValueError("13 is unlucky")
"""
)
PLAYERS = "--p1 random --p2 random"


@pytest.fixture(autouse=True)
def fancy(in_empty_folder):
    write("g.py", FANCY)


def test_every_kind_of_option_reaches_the_game_and_the_record(engine):
    flags = "--start 2 --rate=-inf --mode HARD --colour blue --shape 3,4 --share 2/3 --code ff"
    record = engine(f"play --json --save m.json g.py:Fancy hello {flags} {PLAYERS}").json
    assert record["options"] == {
        "size": 10,
        "label": "hello",
        "first": 2,
        "seed": 0,
        "json": False,
        "rate": "-inf",
        "mode": "hard",
        "colour": "blue",
        "shape": [3, 4],
        "share": "2/3",
        "code": 255,
    }
    assert engine("replay m.json --game g.py:Fancy --json").json == record


def test_a_clashing_flag_is_the_engines_before_the_name_and_the_games_after(engine):
    record = engine(f"play --seed 5 --json g.py:Fancy x --seed=7 --json {PLAYERS}").json
    assert (record["seed"], record["options"]["seed"], record["options"]["json"]) == (5, 7, True)


def test_help_shows_the_games_flags(engine):
    text = " ".join(engine("play g.py:Fancy --help").out.split())
    assert "--size N How many there are. [default: 10]" in text
    assert "--mode easy|hard" in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "needs a value for label"),
        ("x --start 13", "13 is unlucky."),
        ("x --mode eazy", "Did you mean easy?"),
        ("x --rate nan", "expected a number"),
        ("x --code zz", "Bad value for code"),
        ("x --share 1/0", "Bad value for share"),
        ("x --size 9^999999999", "at most 1000 digits"),
    ],
)
def test_bad_values(engine, flags, message):
    run = engine(f"play g.py:Fancy {flags} {PLAYERS}")
    assert run.status == 2
    assert message in run.err


def test_options_in_a_spec(plugins):
    game = plugins.game("g.py:Fancy:label=x,shape=1,2,3,json=yes")
    assert (game.shape, game.json) == ((1, 2, 3), True)
    assert plugins.game("nim:max-take=1e3").max_take == 1000


def test_limits_hold_in_python_too():
    with pytest.raises(ValueError, match="size must be at least 1"):
        Countdown(0)


def test_a_field_may_not_hide_a_method():
    with pytest.raises(TurnkitError, match="flag='start'"):

        @attrs.frozen
        class Bad(Countdown):
            start: int = 3


def test_options_may_follow_a_file_that_is_named_alone(engine):
    write("g.py", COUNTDOWN)
    write("bot.py", "def take(game, state, count=1): return count")
    record = engine("play g.py:size=2 --p1 bot.py:count=2 --p2 bot.py --json").json
    assert (record["options"], record["moves"]) == ({"size": 2}, ["2"])
