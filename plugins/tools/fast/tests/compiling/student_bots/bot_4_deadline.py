import time

TIME_LIMIT = 0.25  # seconds
DEBUG = False
BIG = 999999

squareValues = [
    [50, -12, 8, 8, -12, 50],
    [-12, -20, -2, -2, -20, -12],
    [8, -2, 1, 1, -2, 8],
    [8, -2, 1, 1, -2, 8],
    [-12, -20, -2, -2, -20, -12],
    [50, -12, 8, 8, -12, 50],
]


def scoreBoard(game, state, player):
    total = 0
    for r in range(game.size):
        for c in range(game.size):
            piece = state.cells[r * game.size + c]
            if piece == player:
                total += squareValues[r][c]
            elif piece != 2:
                total -= squareValues[r][c]
    return total


def orderedMoves(game, state):
    moveList = game.moves(state)
    if moveList == [-1]:
        return moveList
    return sorted(moveList, key=lambda m: -squareValues[m // 6][m % 6])


# returns [score, move], or None if time ran out
def minimax(game, state, player, depth, a, b, deadline):
    if time.time() > deadline:
        return None
    if game.outcome(state) != None:
        return [game.outcome(state)[player] * 5000, None]
    if depth == 0:
        return [scoreBoard(game, state, player), None]

    myTurn = game.turn(state) == player
    best = [-BIG if myTurn else BIG, None]
    for m in orderedMoves(game, state):
        res = minimax(game, game.apply(state, m), player, depth - 1, a, b, deadline)
        if res == None:
            return None
        if myTurn and res[0] > best[0]:
            best = [res[0], m]
            a = max(a, res[0])
        if not myTurn and res[0] < best[0]:
            best = [res[0], m]
            b = min(b, res[0])
        if b <= a:
            break
    return best


def move(game, state):
    startTime = time.time()
    bestMove = orderedMoves(game, state)[0]
    depth = 1
    while time.time() - startTime < TIME_LIMIT and depth < 30:
        res = minimax(game, state, game.turn(state), depth, -BIG, BIG, startTime + TIME_LIMIT)
        if res == None:
            break
        bestMove = res[1]
        if DEBUG:
            print("depth %d: %s after %.2fs" % (depth, res, time.time() - startTime))
        depth += 1
    return bestMove
