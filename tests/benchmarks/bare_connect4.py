"""Connect Four with only what easyAI's version has: no mirror images, and no `promising_moves`."""

import attrs

from turnkit_connect4 import ConnectFour


@attrs.frozen
class Bare(ConnectFour):
    def key(self, state):
        mine, theirs, _ = state
        return mine + (mine | theirs)

    def promising_moves(self, state):
        return self.moves(state)
