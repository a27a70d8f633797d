"""Whatever is typed or saved, each parser gives a value or a TurnkitError."""

import contextlib
import json
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnkit
from support import typed_texts, write
from turnkit import TurnkitError
from turnkit._api import values
from turnkit._api.options import Option

pytestmark = pytest.mark.usefixtures("samples")


data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | typed_texts(),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["sticks", "misere", ""]), inner)
    ),
    max_leaves=6,
)
KINDS = [
    bool,
    int,
    float,
    str,
    int | None,
    int | float,
    tuple[int, ...],
    tuple[float, str],
    Literal["a", 1],
]


@settings(max_examples=80)
@given(
    typed_texts(), st.sampled_from(["", "optimal:", "optimal:positions=", "nim:sticks=", "a.py:"])
)
def test_specs(plugins, text, prefix):
    with contextlib.suppress(TurnkitError):
        assert isinstance(plugins.player(prefix + text), turnkit.Player)
    with contextlib.suppress(TurnkitError):
        assert isinstance(plugins.game(prefix + text), turnkit.Game)
    with contextlib.suppress(TurnkitError):
        assert turnkit.entrants([prefix + text])


@settings(max_examples=80)
@given(st.sampled_from(KINDS), typed_texts() | data)
def test_option_values(kind, given):
    with contextlib.suppress(TurnkitError):
        value = Option(kind=kind).read(given)
        assert value == value


@given(st.integers() | st.floats(allow_nan=False))
def test_numbers_keep_their_type_and_value(number):
    read = values.read(int | float, values.write(number))
    assert (type(read), read) == (type(number), number)


@settings(max_examples=80)
@given(st.sampled_from(["nim", "tictactoe", "pig", "hanoi"]), typed_texts())
def test_move_lists(plugins, name, text):
    game = plugins.game(name)
    with contextlib.suppress(TurnkitError):
        assert game.render(turnkit.position(game, text))


@settings(max_examples=40)
@given(st.binary(max_size=40) | typed_texts().map(str.encode))
def test_files_of_any_bytes(engine, content):
    write("file", content)
    for line in ("solve nim --positions file", "replay file"):
        run = engine(line)
        assert run.status in (0, 2)
        assert "--debug" not in run.err


@settings(max_examples=80)
@given(st.data())
def test_records_with_a_field_changed(plugins, draw):
    record = turnkit.play(plugins.game("nim"), ["random"] * 2, seed=1, plugins=plugins).to_json()
    record[draw.draw(st.sampled_from(sorted(record)))] = draw.draw(data)
    with contextlib.suppress(TurnkitError):
        opened = turnkit.read_record(write("m.json", json.dumps(record)))
        assert isinstance(list(turnkit.replay(opened, plugins=plugins))[-1], turnkit.Ended)
