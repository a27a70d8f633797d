"""Does a game, a puzzle or a player keep the contract?"""
