"""The random generators that a loaded player holds, such as `rng = random.Random()` in its file.

Each match gets a fork of the loaded player, so every match would draw the same numbers from them.
Those that were given no fixed seed must therefore be seeded again, from the match's seed.
"""

import gc
import random
import sys
import zlib
from collections.abc import Collection, Iterator
from types import FunctionType, ModuleType
from typing import Any

from turnkit._api.seeds import stream

UNUSED_TWISTER = (623, 624)
"""Where a Mersenne Twister stands in its table of words before its first draw."""


class Generators:
    """The generators of `random` and of numpy that a player can reach, in a fixed order."""

    def __init__(self, player: object = None) -> None:
        self._all: list[Any] = []
        if player is not None:
            self._all = [thing for thing in _held_by(player) if _is_own_generator(thing)]
        self._following: list[Any] = []
        """The generators that follow the match's seed."""
        self._checksums_when_seeded: list[int] = []

    def describe(self) -> list[tuple[int, bool]]:
        """Return, for each generator, a checksum of its state and whether it has been used."""
        return [(_checksum(generator), _has_been_used(generator)) for generator in self._all]

    def follow_seeds(self, fixed: Collection[int]) -> None:
        """Let `seed` reach all the generators but those with these checksums."""
        self._following = [each for each in self._all if _checksum(each) not in fixed]

    def seed(self, seed: int, seat: int) -> None:
        """Give each generator that follows the match a seed of its own."""
        for number, generator in enumerate(self._following):
            _seed(generator, stream(seed, "generator", seat, number).getrandbits(32))
        self._checksums_when_seeded = self._checksums()

    def have_drawn(self) -> bool:
        """Return whether any of those generators has been used since it was last seeded."""
        return self._checksums() != self._checksums_when_seeded

    def _checksums(self) -> list[int]:
        return [_checksum(generator) for generator in self._following]


# Finding the generators


def _held_by(player: object) -> Iterator[object]:
    """Yield each object that the player's own code can reach, by a depth-first search."""
    module = getattr(player, "__module__", None) or type(player).__module__
    package = str(module).partition(".")[0]
    visited = {id(player): player}  # Keeping each object keeps its id from being used again.
    stack = [player]
    while stack:
        thing = stack.pop()
        yield thing
        for part in _parts_of(thing, package):
            # What the garbage collector doesn't track, such as a number, holds no generator.
            if gc.is_tracked(part) and id(part) not in visited:
                visited[id(part)] = part
                stack.append(part)


def _parts_of(thing: Any, package: str) -> list[Any]:
    """Return the objects that `thing` refers to, unless they belong to a library."""
    kind = type(thing)  # `isinstance` could run the object's own code.
    if kind is FunctionType:
        parts = [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, vars(thing)]
        if _is_own_module(thing.__globals__.get("__name__"), package):
            parts.append(thing.__globals__)
        return parts
    if issubclass(kind, ModuleType):
        is_own = _is_own_module(vars(thing).get("__name__"), package)
        return [vars(thing)] if is_own else []
    if issubclass(kind, type) and not _is_own_module(thing.__module__, package):
        return []
    if str(kind.__module__).startswith("turnkit.") or issubclass(kind, _generator_classes()):
        return []
    return gc.get_referents(thing)


def _is_own_module(name: object, package: str) -> bool:
    """Return whether a module is a user's file, a notebook, or part of the player's package."""
    module = sys.modules.get(str(name))
    if module is None or name == "__main__" or "__home__" in vars(module):
        return True
    return str(name).partition(".")[0] == package


def _generator_classes() -> tuple[type, ...]:
    if numpy_random := sys.modules.get("numpy.random"):
        numpys = (numpy_random.Generator, numpy_random.RandomState, numpy_random.BitGenerator)
        return (random.Random, *numpys)
    return (random.Random,)


def _is_own_generator(thing: Any) -> bool:
    """Return whether this is a generator that can be seeded, and not one of the shared two.

    Those, behind `random.choice` and `numpy.random.rand`, follow the seed already.
    """
    if not issubclass(type(thing), _generator_classes()) or isinstance(thing, random.SystemRandom):
        return False
    shared_methods: list[Any] = [random.choice]
    if numpy_random := sys.modules.get("numpy.random"):
        shared_methods.append(numpy_random.rand)
    return all(thing is not getattr(method, "__self__", None) for method in shared_methods)


# Reading and setting their states. numpy's `Generator` keeps its state in a `BitGenerator`.


def _state(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return random.Random.getstate(generator)  # A subclass may have overridden the method.
    if hasattr(generator, "get_state"):  # It is a `RandomState`.
        return generator.get_state(legacy=False)
    return _bit_generator(generator).state


def _bit_generator(generator: Any) -> Any:
    return getattr(generator, "bit_generator", generator)


def _as_plain_data(state: Any) -> Any:
    """Return the state with lists in place of arrays, whose `repr` leaves items out."""
    if isinstance(state, dict):
        return {name: _as_plain_data(part) for name, part in state.items()}
    return state.tolist() if hasattr(state, "tolist") else state


def _checksum(generator: Any) -> int:
    return zlib.crc32(repr(_as_plain_data(_state(generator))).encode())


def _has_been_used(generator: Any) -> bool:
    """Return whether the generator has been drawn from since it was made."""
    state = _state(generator)
    if isinstance(generator, random.Random):
        _version, words_and_place, _gauss = state
        return words_and_place[-1] not in UNUSED_TWISTER
    if "pos" in state["state"]:
        return state["state"]["pos"] not in UNUSED_TWISTER
    bits = _bit_generator(generator)
    seed_sequence = getattr(bits, "seed_seq", None)
    if seed_sequence is None:
        return True
    as_new = type(bits)(seed_sequence)
    return _checksum(as_new) != _checksum(bits)


def _seed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        random.Random.seed(generator, seed)
        return
    numpy_random = sys.modules["numpy.random"]
    if isinstance(generator, numpy_random.RandomState):
        bit_generator_class = getattr(numpy_random, _state(generator)["bit_generator"])
        seeded = numpy_random.RandomState(bit_generator_class(seed))
        generator.set_state(seeded.get_state(legacy=False))
    else:
        bits = _bit_generator(generator)
        bits.state = type(bits)(seed).state
