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
