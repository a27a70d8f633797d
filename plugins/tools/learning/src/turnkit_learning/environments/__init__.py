"""Any game as an environment for reinforcement learning.

- `actions` gives each move a number, and `observations` turns a position into zeros and ones.
  `layout` holds both, for one game.
- `stepping` advances many matches by one move. It is compiled, and `batch` calls it.
- `aec`, `single` and `vector` follow the interfaces of PettingZoo and Gymnasium.
- `policy` is the way back, from a function of those arrays to a player.
"""
