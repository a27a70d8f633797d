"""The random generators that a loaded player holds, such as `rng = random.Random()` in its file.

Each match gets a copy of the loaded player, so every match would draw the same numbers from them.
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
    """Those of `random` and of numpy that can be reached from a player, in a fixed order."""

    def __init__(self, player: object = None) -> None:
        self._all = [] if player is None else list(filter(_is_own_generator, _held_by(player)))
        self._following: list[Any] = []
        self._as_seeded: list[int] = []

    def describe(self) -> list[tuple[int, bool]]:
        """For each, a checksum of its state, and whether it has already been drawn from."""
        return [(_checksum(generator), _is_used(generator)) for generator in self._all]

    def follow_seeds(self, fixed: Collection[int]) -> None:
        """From now on, `seed` reaches all but the generators with these checksums."""
        self._following = [each for each in self._all if _checksum(each) not in fixed]

    def seed(self, seed: int, seat: int) -> None:
        for number, generator in enumerate(self._following):
            _seed(generator, stream(seed, "generator", seat, number).getrandbits(32))
        self._as_seeded = [_checksum(generator) for generator in self._following]

    def have_drawn(self) -> bool:
        """Has any been used since it was last seeded?"""
        return self._as_seeded != [_checksum(generator) for generator in self._following]


def _held_by(player: object) -> Iterator[object]:
    """Each object that the player's own code can reach, without going through a library's."""
    module = getattr(player, "__module__", None) or type(player).__module__
    package = str(module).partition(".")[0]
    seen, todo = {id(player): player}, [player]
    while todo:
        thing = todo.pop()
        yield thing
        for part in filter(gc.is_tracked, _parts_of(thing, package)):
            if id(part) not in seen:
                seen[id(part)] = part
                todo.append(part)


def _parts_of(thing: Any, package: str) -> list[Any]:
    kind = type(thing)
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
    if str(kind.__module__).startswith("turnkit.") or issubclass(kind, _kinds()):
        return []
    return gc.get_referents(thing)


def _is_own_module(name: object, package: str) -> bool:
    """Is it one of the user's files, a notebook, or part of the package that has the player?"""
    module = sys.modules.get(str(name))
    if module is None or name == "__main__" or "__home__" in vars(module):
        return True
    return str(name).partition(".")[0] == package


def _kinds() -> tuple[type, ...]:
    if numpy := sys.modules.get("numpy.random"):
        return random.Random, numpy.Generator, numpy.RandomState, numpy.BitGenerator
    return (random.Random,)


def _is_own_generator(thing: Any) -> bool:
    """The shared ones, behind `random.choice` and `numpy.random.rand`, already follow the seed."""
    if not issubclass(type(thing), _kinds()) or isinstance(thing, random.SystemRandom):
        return False
    numpy = sys.modules.get("numpy.random")
    shared = [random.choice, numpy.rand] if numpy else [random.choice]
    return all(thing is not getattr(method, "__self__", None) for method in shared)


def _state(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return random.Random.getstate(generator)
    if hasattr(generator, "get_state"):
        return generator.get_state(legacy=False)
    return getattr(generator, "bit_generator", generator).state


def _as_plain_data(state: Any) -> Any:
    if isinstance(state, dict):
        return {name: _as_plain_data(part) for name, part in state.items()}
    return state.tolist() if hasattr(state, "tolist") else state


def _checksum(generator: Any) -> int:
    return zlib.crc32(repr(_as_plain_data(_state(generator))).encode())


def _is_used(generator: Any) -> bool:
    state = _state(generator)
    if isinstance(generator, random.Random):
        return state[1][-1] not in UNUSED_TWISTER
    if "pos" in state["state"]:
        return state["state"]["pos"] not in UNUSED_TWISTER
    bits = getattr(generator, "bit_generator", generator)
    origin = getattr(bits, "seed_seq", None)
    return origin is None or _checksum(type(bits)(origin)) != _checksum(bits)


def _seed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        random.Random.seed(generator, seed)
        return
    numpy = sys.modules["numpy.random"]
    if isinstance(generator, numpy.RandomState):
        bits = getattr(numpy, _state(generator)["bit_generator"])(seed)
        generator.set_state(numpy.RandomState(bits).get_state(legacy=False))
    else:
        bits = getattr(generator, "bit_generator", generator)
        bits.state = type(bits)(seed).state
