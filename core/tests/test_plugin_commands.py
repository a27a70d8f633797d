"""Commands that plugins add to `engine`."""

import pytest

pytestmark = pytest.mark.usefixtures("samples")


HEAD = "from turnkit import hookimpl\n@hookimpl\n"


def test_a_commands_defaults_give_its_types(engine, install):
    source = "def f(n=3, loud=False, rate=0.5): print(repr((n, loud, rate)))\n"
    install("extra", f"{source}{HEAD}def turnkit_commands(): return {{'f': f}}")
    assert engine("f --n 4").out == "(4, False, 0.5)\n"
    assert engine("f --loud --rate 2").out == "(3, True, 2.0)\n"


def test_an_option_with_two_values_before_the_game(engine, install):
    source = "def f(game, span: tuple[int, int] = (0, 0)): print(span, game.sticks)\n"
    install("extra", f"{source}{HEAD}def turnkit_commands(): return {{'f': f}}")
    assert engine("f --span 1 2 nim --sticks 5").out == "(1, 2) 5\n"


def test_a_built_in_command_gives_way_and_keeps_its_full_name(engine, install):
    install("extra", f"{HEAD}def turnkit_commands(): return {{'solve': lambda: print('mine')}}")
    run = engine("solve")
    assert (run.out, run.err) == ("mine\n", "")
    assert engine("solve@turnkit-core nim --json").json["result"] == "win"


def test_a_plugins_command_gets_a_game_with_its_flags(engine, install):
    install(
        "extra",
        "def width(game, terminal, times: int = 1):\n"
        "    terminal.say(str(times * len(game.moves(game.start()))))\n"
        "    return 1\n" + HEAD + "def turnkit_commands(): return {'width': width}",
    )
    run = engine("width nim --max-take 5 --times 2")
    assert (run.status, run.out) == (1, "10\n")
