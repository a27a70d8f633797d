"""Core's hooks, behind typed methods."""

import functools
from collections.abc import Callable
from typing import Any

from turnkit._api.events import Event
from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame, vet_start
from turnkit._api.hookspecs import Kind
from turnkit._api.search import Answer, CompiledSearch, Formula
from turnkit._base.errors import Unsupported, describe
from turnkit._plugins.discovery import Plugin
from turnkit._plugins.hooks import Hooks


class Calls:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._plain_games: set[str] = set()

    def announce(self, event: Event) -> None:
        if not isinstance(event.game, HiddenGame):
            self._hooks.call("turnkit_event", event=event)

    def resolve(self, kind: Kind, name: str) -> Any:
        return self._hooks.call("turnkit_resolve", Callable, kind=kind, name=name)

    def adapt(self, kind: Kind, thing: object) -> Any:
        if issubclass(thing if isinstance(thing, type) else type(thing), HiddenGame):
            return None
        return self._hooks.call("turnkit_adapt", Callable, kind=kind, thing=thing)

    def trials(self, adapter: str) -> Any:
        found = self._hooks.call("turnkit_trials", Callable, adapter=adapter)
        if found is None:
            raise Unsupported(f"No plugin can find out how to call a function for {adapter}.")
        return found

    def compile(self, game: Game[Any, Any]) -> CompiledSearch | None:
        found: CompiledSearch | None = self._hooks.call("turnkit_compile", game=game)
        return found

    def equilibrium_solver(self, game: object) -> Any:
        if not isinstance(game, HiddenGame):
            raise Unsupported(f"{type(game).__name__} hides nothing. Use turnkit.solve for it.")
        vet_start(game)
        if (found := self._hooks.call("turnkit_equilibrium", game=game)) is None:
            raise Unsupported("No plugin solves hidden games. Install turnkit-equilibrium.")
        return found

    def say_plain(self, game: Game[Any, Any], reason: Unsupported) -> None:
        if (name := type(game).__name__) not in self._plain_games:
            self._plain_games.add(name)
            self._hooks.warn(f"{name} runs in plain Python, which is far slower. {reason}")

    def formulas(
        self, game: Game[Any, Any], failed: Callable[[str], None] | None = None
    ) -> list[Formula]:
        """Each gives an exact answer or None. One that fails is blamed, or `failed` is told."""

        def guarded(plugin: Plugin, formula: Formula, state: Any) -> Answer | None:
            try:
                answer = formula(state)
                if answer is None or isinstance(answer, Answer):
                    return answer if answer and answer.exact else None
                problem = f"it returned a {type(answer).__name__}, not an Answer or None"
            except Exception as error:
                problem = describe(error)
            if failed:
                failed(f"The formula failed: {problem}. Fix it, or return None there.")
            else:
                problem = f"has a formula that failed, so search is used: {problem}."
                self._hooks.blame(plugin, problem)
            return None

        offers = self._hooks.replies("turnkit_formula", Callable, game=game).kept
        return [functools.partial(guarded, offer.plugin, offer.result) for offer in offers]
