"""Compiles a function under `turnkit.compiled`, together with the rules of the game it is given.

Such a function is not pure, as rules are. It may keep a table from one call to the next. Compiled
code works on copies of such things, and Python's own are brought up to date when it has finished.

- `calling` decides for each call whether compiled code or plain Python does it. Begin there.
- `versions` compiles the function's `entry`, and runs it.
- `surveying` finds all that the function can reach, and tells its variables, which lie in `places`,
  from its constants. `watching` notices if a constant changes.
- `values` says what a variable may hold, and `contents` finds the types of that.
- `mirror` copies them in and out, as the words that `encoding` writes and reads.
- `services` are the functions that the code calls back.
- `trial` serves `engine compile --bot`, and `hidden_rules` serves it for a hidden game.
"""
