"""Runs two copies of a bot's file side by side, one plain and one under `turnkit.compiled`."""

import importlib.util
import itertools
import random
import sys
import warnings
from pathlib import Path

import turnkit
from support import write

_numbers = itertools.count()


def load(path):
    """Return a new module with the code in this file."""
    name = f"bot_under_test_{next(_numbers)}"
    spec = importlib.util.spec_from_file_location(name, Path(path).absolute())
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def picture(value, seen):
    """Return a form of a value that shows each class, each order, and which objects are shared."""
    name = type(value).__name__
    if isinstance(value, tuple):
        return (name, *(picture(part, seen) for part in value))
    if isinstance(value, turnkit.Game | random.Random) or callable(value):
        return name
    is_authors = type(value).__module__.startswith("bot_under_test")
    if not (isinstance(value, list | dict) or is_authors):
        return repr(value)
    if id(value) in seen:
        return seen[id(value)]
    seen[id(value)] = len(seen)
    if isinstance(value, list):
        return name, picture(tuple(value), seen)
    pairs = value.items() if isinstance(value, dict) else sorted(vars(value).items())
    return name, picture(tuple(pairs), seen)


class Twins:
    """Each call is made in both copies. All that it returns and leaves behind must be the same."""

    def __init__(self, source=None, path=None):
        if path is None:
            path = f"bot{next(_numbers)}.py"
            write(path, source)
        self.plain, self.fast = load(path), load(path)
        self.fast.move = turnkit.compiled(self.fast.move)
        self.warnings = []

    def move(self, *arguments, **keywords):
        seed = next(_numbers)
        outcomes = []
        for module in (self.plain, self.fast):
            random.seed(seed)
            with warnings.catch_warnings(record=True, action="always") as caught:
                result = module.move(*arguments, **keywords)
            self.warnings += [str(each.message) for each in caught]
            variables = [
                (name, value)
                for name, value in sorted(vars(module).items())
                if not name.startswith("__") and name not in ("move", "log")
            ]
            outcomes.append((picture((result, tuple(variables)), {}), random.getstate()))
        assert outcomes[1] == outcomes[0]
        return result

    def do(self, change):
        """Make the same change to both copies, as the code around a bot would between its calls."""
        change(self.plain)
        change(self.fast)

    def play(self, game, moves):
        """Let the bot make some moves for both seats."""
        state = game.start()
        for _ in range(moves):
            if game.outcome(state) is None:
                state = game.apply(state, self.move(game, state))
