"""An exact equilibrium, by the sequence-form linear program (Koller, Megiddo and von Stengel).

A seat chooses its plan x, and a value q for each of the other's information sets that no move
there undercuts: maximise q[0] subject to F'q <= A'x, Ex = e and x >= 0.
"""

import warnings
from typing import Any

import numpy as np
from scipy import optimize, sparse

from turnkit_equilibrium.sequence_form import Profile, SequenceForm, Treeplex, Vector

TITLE = "sequence-form LP"
TIE_BREAKS = (1e-4, 1e-6, 0)
"""Many equilibria let a blunder go unpunished. So the payoff against random play is added to the
objective, with the first of these weights that is too small to do more than break ties."""
EXACT = 1e-10
"""The exploitability that counts as none, as a share of the range of payoffs."""


def solve(form: SequenceForm) -> Profile | None:
    """Return both seats' plans, or None if the LP solver fails."""
    for weight in TIE_BREAKS:
        first, second = _plan(form, 0, weight), _plan(form, 1, weight)
        if first is None or second is None:
            continue
        if weight == 0 or form.exploitability([first, second]) <= EXACT * form.spread:
            return [first, second]
    return None


def _plan(form: SequenceForm, index: int, weight: float) -> Vector | None:
    """Solve one seat's linear program. Its variables are the plan x, followed by the values q."""
    seat, other = form.seats[index], form.seats[1 - index]
    own, others = _flow(seat), _flow(other)  # The matrices E and F.
    values = len(other.sets) + 1
    entries = (form.payoffs if index == 0 else -form.payoffs) / form.spread
    places = form.ends[1 - index], form.ends[index]
    payoffs = sparse.csr_array((entries, places), (other.size, seat.size))
    gains = np.zeros(seat.size + values)
    gains[: seat.size] = weight * (other.plan(other.uniform) @ payoffs)
    gains[seat.size] = 1  # q[0], the value of the game
    with warnings.catch_warnings():
        # scipy passes `threads` on to HiGHS with a warning. A process with threads can't be forked.
        warnings.simplefilter("ignore", optimize.OptimizeWarning)
        result = optimize.linprog(
            -gains * 1e3,  # HiGHS's tolerances are absolute, and would swallow the tie-break.
            A_ub=sparse.hstack([-payoffs, others.T]),
            b_ub=np.zeros(other.size),
            A_eq=sparse.hstack([own, sparse.csr_array((own.shape[0], values))]),
            b_eq=np.eye(1, own.shape[0])[0],
            bounds=[(0, None)] * seat.size + [(None, None)] * values,
            options={"threads": 1},
        )
    return np.where(result.x > 1e-12, result.x, 0)[: seat.size] if result.success else None


def _flow(seat: Treeplex) -> Any:
    """Return the constraints on a plan: each set's sequences sum to the one that leads there."""
    sets = len(seat.sets)
    rows = np.concatenate([seat.owners, np.arange(1, sets + 1)])
    columns = np.concatenate([np.arange(seat.size), seat.parents])
    signs = np.concatenate([np.ones(seat.size), -np.ones(sets)])
    return sparse.csr_array((signs, (rows, columns)), (sets + 1, seat.size))
