"""`engine new`: writes a bot (`bots`) or a plugin project (`projects`) from the templates here."""
