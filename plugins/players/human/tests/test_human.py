"""A person at the keyboard."""

NIM = "play nim --p1 human --p2 optimal --json"


def test_a_typo_does_not_cost_the_turn(engine):
    run = engine(NIM, typed="x\n\n9\n2\n")
    assert run.json["moves"] == ["2", "3"]
    assert "'9' is not a legal move here" in run.err
    assert (run.status, run.json["payoffs"]) == (1, None)


def test_help_hint_undo_and_quit(engine):
    run = engine(NIM, typed="help\nhint\nundo\n2\nUNDO\n3\nquit\n1\n")
    assert run.json["moves"] == ["3", "2"]
    for text in ("undo  go back", "Hint: play 1", "no move to take back", "takes back 2 moves"):
        assert text in run.err


def test_a_hint_that_cannot_be_exact_says_so(engine):
    run = engine("play pig --seats 3 --p1 human --p2 random --p3 random", typed="hint\n")
    assert "no exact hint" in run.out


def test_the_person_hears_the_result(engine):
    assert "You win!" in engine("play nim --sticks 2 --p1 human --p2 random", typed="2\n").out
    assert "You lose." in engine("play halving --number 1 --p1 human --p2 minimax", typed="-\n").out


def test_a_mistyped_command_gets_a_suggestion(engine):
    assert "Did you mean hint?" in engine(NIM, typed="hitn\n").err


def test_moves_are_listed_in_natural_order_and_cut_short(engine):
    run = engine("play nim --sticks 40 --max-take 30 --p1 human --p2 random")
    numbers = " ".join(str(number) for number in range(1, 25))
    assert f"Moves: {numbers} and 6 more" in " ".join(run.out.split())


def test_an_exact_hint_says_how_far_the_end_is(engine):
    """From 5 sticks the winner takes 1, and then whatever the loser leaves."""
    run = engine("play nim --sticks 5 --p1 human --p2 random", typed="hint\n")
    assert "Hint: play 1; it wins, with the end 3 moves away." in run.out


def test_a_hidden_game_has_no_undo_and_its_hint_is_an_equilibrium(engine):
    run = engine("play rps --p1 human --p2 random --json", typed="help\nundo\nhint\nROCK\n")
    assert run.json["moves"][0] == "rock"
    assert "go back to your previous turn" not in run.err
    assert "There is no undo here" in run.err
    assert "an equilibrium plays rock 33%, paper 33%, scissors 33%" in run.err
