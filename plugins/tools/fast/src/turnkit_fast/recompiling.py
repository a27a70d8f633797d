"""Runs kernels on a game's compiled rules. If a guard fails, it compiles again and starts over."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from turnkit import Budget, Game, Unsupported
from turnkit_fast.compiler.effort import interruptible_by
from turnkit_fast.compiler.errors import Deoptimization
from turnkit_fast.declining import declining
from turnkit_fast.fitting import Fitter
from turnkit_fast.rules import CompiledRules, StateDoesNotFit

Driver = TypeVar("Driver")
Result = TypeVar("Result")
Maker = Callable[[CompiledRules], Driver]
"""Makes the driver of a kernel: the Python object that owns the kernel's tables and calls it."""


class Recompiler:
    """A game's latest compiled rules, and the drivers that were made for them."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self._rules: CompiledRules | None = None
        self._refusal: Unsupported | None = None
        self._drivers: dict[Maker[Any], Any] = {}
        """The driver of each search that has been asked for, or None if it was given up."""
        self._outdated: list[Maker[Any]] = []
        """The searches to make again for wider rules, before a timed move asks for one."""

    @functools.cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self.game)

    def rules(self) -> CompiledRules:
        """Return the compiled rules. They are made at their first use, and a refusal is final."""
        if self._refusal:
            raise self._refusal
        if self._rules is None:
            try:
                with declining():
                    self._rules = self._fitter.fit()
            except Unsupported as refusal:
                self._refusal = refusal
                raise
        return self._rules

    def driver(self, make: Maker[Driver]) -> Driver:
        """Return this maker's driver. It is kept, with all that its tables have learned."""
        if self._drivers.get(make) is None:
            self._drivers[make] = make(self.rules())
        driver: Driver = self._drivers[make]
        return driver

    def discard(self, make: Maker[Any]) -> None:
        """Give up this maker's driver, if there is one, so that its tables are freed."""
        if make in self._drivers:
            self._drivers[make] = None

    def run(self, make: Maker[Driver], job: Callable[[Driver], Result], budget: Budget) -> Result:
        """Return `job(driver)`. If a guard fails, compile with more room and do the job again."""
        while True:
            driver = self._ready_driver(make, budget)
            try:
                return job(driver)
            except (Deoptimization, StateDoesNotFit) as failure:
                self.discard(make)
                self._fitter.widen(self.rules(), failure)
            _refuse_if_timed(budget)
            self._rules = None
            self._outdated = list(self._drivers)
            self._drivers = {}

    def _ready_driver(self, make: Maker[Driver], budget: Budget) -> Driver:
        """Compile whatever is missing, in a way that the budget can interrupt."""
        if self._outdated:
            _refuse_if_timed(budget)
        with interruptible_by(lambda: budget.spend(0)):
            for outdated in self._outdated:
                self.driver(outdated)
            self._outdated = []
            return self.driver(make)


def _refuse_if_timed(budget: Budget) -> None:
    if budget.seconds is not None:
        raise Unsupported("The rules must be compiled again, and a timed move can't wait.")
