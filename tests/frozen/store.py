"""Has a release store one file of each kind that it knows: python store.py VERSION ENGINE

ENGINE is the path of that release's `engine` command. The files go to a new folder VERSION beside
this script. Beside each database and strategy goes NAME.said, the JSON that the release printed.
"""

import shlex
import subprocess
import sys
from pathlib import Path

BOTS = """\
def illegal(view): return "dance"
def exception(view): return 1 / 0
def crash(view): __import__("os")._exit(3)
def asks(view): return input()
def sleeps(view): __import__("time").sleep(60)
"""
BOOK = "# Openings for Connect Four\n1. 4 4\n3,5,3\n1726\n"

# Each file's name, and the command that writes it. A person always types "quit".
SINCE_0_1 = {
    "won.json": "play nim --sticks 9 --misere --p1 random --p2 optimal",
    "drawn.json": "play tictactoe --p1 optimal --p2 optimal",
    "heaps.json": "play multinim --heaps 2,3,4 --p1 random --p2 random",
    "puzzle.json": "play hanoi --discs 3 --p1 optimal",
    "chance.json": "play pig --goal 12 --seats 3 --p1 random --p2 random --p3 random",
    "limit.json": "play pig --goal 30 --p1 random --p2 random --max-moves 9",
    "quit.json": "play connect4 --rows 5 --moves 4,4 --p1 random --p2 human",
    "illegal.json": "play nim --p1 random --p2 bots.py:illegal",
    "exception.json": "play nim --p1 bots.py:exception --p2 random",
    # Up to 0.2 this ends the command itself, which leaves a record that was still being saved.
    "crash.json": "play nim --p1 random --p2 bots.py:crash",
    "forfeits.db": (
        "tournament nim optimal bots.py:illegal bots.py:exception bots.py:crash bots.py:asks "
        "bots.py:sleeps --games 1 --time-limit 1"
    ),
    "chance.db": "tournament pig --goal 15 random minimax:depth=1 --games 6 --max-moves 16",
}
SINCE_0_2 = {
    "board.json": "play othello --p1 random --p2 random",
    "hidden-won.json": "play liars_dice --p1 random --p2 random",
    "hidden-simultaneous.json": "play goofspiel --cards 4 --p1 random --p2 random",
    "hidden-illegal.json": "play leduc --p1 random --p2 bots.py:illegal",
    "hidden-limit.json": "play goofspiel --p1 random --p2 random --max-moves 5",
    "hidden-quit.json": "play kuhn --moves J,K,check --p1 random --p2 human",
    "hidden.db": "tournament kuhn optimal random bots.py:exception --games 4",
    "versus-book.db": "versus connect4 minimax:depth=1 random --book book.txt --clock 600+1",
    "versus-sprt.db": "versus nim optimal random --sprt 0,400 --games 20 --jobs 1",
    "kuhn.strategy": "solve kuhn --exploitability 0.05",
    "goofspiel.strategy": "solve goofspiel --cards 3",
    "liars_dice.strategy": "solve liars_dice --sides 2",
}
FLAGS = {
    ".json": ["--seed", "7", "--save"],
    ".db": ["--seed", "7", "--db"],
    ".strategy": ["--strategy"],
}


def main(version, engine):
    folder = Path(__file__).with_name(version)
    folder.mkdir()
    (folder / "bots.py").write_text(BOTS)
    commands = dict(SINCE_0_1)
    if version != "0.1":
        commands |= SINCE_0_2
        (folder / "book.txt").write_text(BOOK)
    for name, line in commands.items():
        file = folder / name
        command = [engine, *shlex.split(line), "--json", *FLAGS[file.suffix], name]
        done = subprocess.run(command, cwd=folder, input=b"quit\n", stdout=subprocess.PIPE)
        assert file.exists(), line
        if file.suffix != ".json":
            (folder / f"{name}.said").write_bytes(done.stdout)
    (folder / "bots.py").unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
