"""The features that are inferred from states."""

import dataclasses
import enum
import json
import random
from typing import NamedTuple

import numpy as np
import pytest

from turnkit_learning.features import schema
from turnkit_learning.features.inference import MAX_INPUTS, Inference, inputs_of


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Card(NamedTuple):
    rank: int
    colour: Colour


@dataclasses.dataclass(frozen=True)
class Table:
    hand: tuple
    score: int


def cells(rng):
    return tuple(rng.choices(range(3), k=9))


def cards(rng):
    deck = [Card(rank, colour) for rank in range(8) for colour in Colour]
    return rng.sample(deck, rng.randrange(5))


KINDS = {
    "cells": cells,
    "rows of letters": lambda rng: tuple("".join(rng.choices("XO.", k=4)) for _ in range(3)),
    "bitboards": lambda rng: (rng.getrandbits(42), rng.getrandbits(42)),
    "scores": lambda rng: (rng.randrange(-20, 80), rng.choice([None, "pass", *range(9)])),
    "a set of pairs": lambda rng: frozenset((rng.randrange(5), rng.randrange(5)) for _ in range(4)),
    "a set of complex numbers": lambda rng: frozenset(rng.randrange(6) + 1j * n for n in range(3)),
    "a record with a hand": lambda rng: Table(tuple(cards(rng)), rng.randrange(30)),
    "stacks": lambda rng: tuple(tuple(rng.choices("ab", k=rng.randrange(5))) for _ in range(7)),
    "bytes": lambda rng: bytes(cells(rng)),
    "an array": lambda rng: np.array(cells(rng)).reshape(3, 3),
    "a dict": lambda rng: {key: rng.choice(list(Colour)) for key in sorted(rng.sample("abcde", 3))},
}


def reader_for(values):
    inference = Inference()
    return inference.reader_for(values, "state", MAX_INPUTS), inference.left_out


def codes(reader, value):
    found = []
    reader.read(value, found)
    return tuple(found)


def examples(kind):
    rng = random.Random(kind)
    return [KINDS[kind](rng) for _ in range(400)]


@pytest.mark.parametrize("kind", KINDS)
def test_different_states_get_different_codes_also_after_saving(kind):
    values = examples(kind)
    reader, left_out = reader_for(values)
    distinct = {repr(sorted(map(repr, v)) if type(v) is frozenset else v) for v in values}
    assert (len({codes(reader, value) for value in values}), left_out) == (len(distinct), {})
    assert schema.from_json(json.loads(json.dumps(schema.to_json(reader)))) == reader


@pytest.mark.parametrize("kind", KINDS)
def test_a_value_that_was_never_seen_fits_the_slots(kind):
    reader, _ = reader_for(examples(kind))
    strangers = [None, -(10**30), 2.5, "word", (), (7,) * 50, *(examples(k)[0] for k in KINDS)]
    for value in strangers:
        pairs = zip(codes(reader, value), reader.slots(), strict=True)
        assert all(0 <= code < slot.size for code, slot in pairs)


def test_a_history_of_positions_is_left_out():
    rng, states, earlier = random.Random(0), [], frozenset()
    for ply in range(3000):
        board = cells(rng)
        earlier = earlier | {board} if ply % 20 else frozenset()
        states.append((board, earlier))
    reader, left_out = reader_for(states)
    assert (len(reader.slots()), list(left_out)) == (9, ["state[1]"])


def test_a_part_without_room_is_left_out():
    rng = random.Random(0)
    states = [(tuple(rng.choices(range(3), k=5000)), rng.randrange(2)) for _ in range(10)]
    reader, left_out = reader_for(states)
    assert (inputs_of(reader), list(left_out)) == (1, ["state[0][*]"])
