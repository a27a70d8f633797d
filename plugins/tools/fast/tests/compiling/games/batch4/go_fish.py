"""Go Fish with a small deck."""

from turnkit import CHANCE, HiddenGame

RANKS = "A234567"


def sort_cards(cards):
    return "".join(sorted(cards))


class GoFish(HiddenGame):
    def start(self):
        # pond, hands, books, player, the rank being fished for, what everyone has heard
        return (sort_cards(RANKS * 4), ("", ""), (0, 0), 0, "", ())

    def still_dealing(self, state):
        return len(state[0]) > len(RANKS) * 4 - 10

    def turn(self, state):
        pond, hands, books, player, wanted, log = state
        if self.still_dealing(state) or wanted != "" or hands[player] == "":
            return CHANCE
        return player

    def chances(self, state):
        pond = state[0]
        return [(rank, pond.count(rank) / len(pond)) for rank in RANKS if rank in pond]

    def moves(self, state):
        return sorted(set(state[1][state[3]]))

    def apply(self, state, move):
        pond, hands, books, player, wanted, log = state
        hands = list(hands)
        books = list(books)
        other = 1 - player
        next_player = player
        if self.turn(state) == CHANCE:
            pond = pond.replace(move, "", 1)
            hands[player] += move
            if move == wanted:
                log += ("lucky draw",)
            elif wanted != "" or self.still_dealing(state):
                next_player = other
            wanted = ""
        else:
            got = hands[other].count(move)
            log += ("p" + str(player + 1) + " asks for " + move + " and gets " + str(got),)
            if got > 0:
                hands[other] = hands[other].replace(move, "")
                hands[player] += move * got
            else:
                wanted = move  # go fish!
        if hands[player].count(move) == 4:
            hands[player] = hands[player].replace(move, "")
            books[player] += 1
            log += ("book of " + move,)
        hands[player] = sort_cards(hands[player])
        return (pond, tuple(hands), tuple(books), next_player, wanted, log)

    def outcome(self, state):
        if state[0] != "":  # we stop when the pond runs out
            return None
        books = state[2]
        if books[0] > books[1]:
            return (1, -1)
        if books[0] < books[1]:
            return (-1, 1)
        return (0, 0)

    def observe(self, state, seat):
        pond, hands, books, player, wanted, log = state
        return (hands[seat], len(pond), books, log)
