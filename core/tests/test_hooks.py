"""Hooks that plugins declare, and wrappers around hooks."""

import pytest

import turnkit
from support import Countdown
from turnkit import Answer, Plugins, TurnkitError, Unsupported, hookimpl
from turnkit.toolkit import hookspec

pytestmark = pytest.mark.usefixtures("samples")


class Specs:
    @hookspec
    def turnkit_every(self, number): ...

    @hookspec(firstresult=True)
    def turnkit_one(self, number): ...


def plugin(marks=None, **functions):
    """A plugin whose hooks are these functions, each marked `@hookimpl(**marks)`."""
    marked = {name: staticmethod(hookimpl(**marks or {})(f)) for name, f in functions.items()}
    return type("Plugin", (), marked)()


def loaded(*plugins, installed=False):
    """These plugins with one that declares `Specs`, and the list that collects their warnings."""
    warnings = []
    extra = {f"p{index}": each for index, each in enumerate(plugins)}
    extra["owner"] = plugin(turnkit_addhooks=lambda: Specs)  # It loads last.
    return Plugins(extra, installed=installed, warn=warnings.append), warnings


def test_a_declared_hook_is_called_and_a_failure_hides_no_answer():
    plugins, warnings = loaded(
        plugin(turnkit_every=lambda number: number + 1),
        plugin(turnkit_every=lambda: 1 / 0),
        plugin({"tryfirst": True}, turnkit_every=lambda number=0: 2 * number),
    )
    assert plugins.call("turnkit_every", number=5) == [10, 6]
    assert len(warnings) == 1 and "p1" in warnings[0]
    with pytest.raises(TurnkitError, match="Did you mean turnkit_every"):
        plugins.call("turnkit_evry")
    with pytest.raises(TurnkitError, match="needs a value for number"):
        plugins.call("turnkit_every")


def test_a_refusal_counts_only_if_nobody_answers():
    def refuse():
        raise Unsupported("No.")

    plugins, _ = loaded(
        plugin(turnkit_one=lambda number: number or None), plugin(turnkit_one=refuse)
    )
    assert plugins.call("turnkit_one", number=3) == 3
    with pytest.raises(Unsupported, match="No"):
        plugins.call("turnkit_one", number=0)


def test_two_plugins_cant_declare_one_hook():
    plugins, warnings = loaded(plugin(turnkit_addhooks=lambda: Specs))
    assert "already declared" in warnings[0]
    assert plugins.call("turnkit_every", number=1) == []


def doubles():
    return [2 * each for each in (yield)]


def fails_before():
    raise ValueError
    yield


def fails_after():
    yield
    raise ValueError


def forgets_to_return():
    yield


@pytest.mark.parametrize(
    ("wrapper", "expected", "warning_count"),
    [(doubles, [8], 0), (fails_before, [4], 1), (fails_after, [4], 1), (forgets_to_return, [4], 1)],
)
def test_wrappers(wrapper, expected, warning_count):
    wrapping = plugin({"wrapper": True}, turnkit_every=wrapper)
    plugins, warnings = loaded(wrapping, plugin(turnkit_every=lambda number: number))
    assert plugins.call("turnkit_every", number=4) == expected
    assert len(warnings) == warning_count


def test_an_old_style_wrapper_is_refused_with_the_fix():
    _, (warning,) = loaded(plugin({"hookwrapper": True}, turnkit_every=doubles))
    assert "failed to load" in warning and "Mark it wrapper=True" in warning


def test_a_wrapper_may_filter_names_and_their_owners_stay():
    def without_nim():
        return [{k: v for k, v in offer.items() if k != "nim"} for offer in (yield)]

    plugins, warnings = loaded(plugin({"wrapper": True}, turnkit_games=without_nim), installed=True)
    owners = {entry.name: entry.plugin for entry in plugins.entries("game")}
    assert ("nim" in owners, owners["pig"], warnings) == (False, "turnkit-samples", [])


def test_a_formula_that_is_not_exact_is_not_trusted():
    plugins, _ = loaded(plugin(turnkit_formula=lambda: lambda state: Answer(1.0, exact=False)))
    found = turnkit.solve(Countdown(9), plugins=plugins)
    assert (found.value, found.method) == (-1, "alpha-beta")


def test_a_new_compiled_algorithm_is_found_by_name():
    class Offer:
        def algorithm(self, name, step):
            if name != "count":
                raise Unsupported("Only counting.")
            return lambda state, budget: step

    class Counter(turnkit.Player):
        def start(self, seat):
            count = seat.compiled().algorithm("count", step=2)
            return lambda state: count(state, seat.budget())

    plugins, _ = loaded(plugin(turnkit_compile=lambda: Offer()))
    record = turnkit.play(Countdown(10**6), [Counter, Counter], max_moves=2, plugins=plugins)
    assert record.moves == ("2", "2")


def test_dir_shows_every_public_name():
    assert set(turnkit.__all__) <= set(dir(turnkit))


HEAD = "from turnkit import hookimpl\n@hookimpl\n"


def test_a_formula_for_somebody_elses_game(engine, install):
    install(
        "known",
        HEAD + "def turnkit_formula(): from turnkit import Answer; return lambda s: Answer(0)",
    )
    assert engine("solve tictactoe --value-only --json").json["method"] == "formula"
    assert engine("solve tictactoe --value-only --json --search").json["method"] == "alpha-beta"


def test_resolving_a_name(engine, install):
    install(
        "takers",
        HEAD
        + "def turnkit_resolve(name): return name[:5] == 'take.' and (lambda n: name[5:]) or None",
    )
    assert engine("play nim --sticks 5 --p1 take.2 --p2 take.3 --json").json["moves"] == ["2", "3"]
