"""`engine check`: finds out whether a game, a puzzle or a player keeps the contract.

The contract is what the engine takes for granted, such as that `apply` leaves its state alone. The
checks begin in `games.check_game` and `players.check_player`, and each returns a `report.Report`.
"""
