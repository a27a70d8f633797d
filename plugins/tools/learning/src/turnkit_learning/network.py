"""The network as numpy's arrays of floats, and how it learns: by backpropagation, with Adam.

`evaluation` says what the layers are. It computes the same function for one position at a time.
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from turnkit_learning import evaluation
from turnkit_learning.evaluation import FIRST_SCALE, LEAK, SECOND_SCALE, SECOND_UNITS, Head, Weights
from turnkit_learning.features.readers import Slot
from turnkit_learning.self_play import ONE

Floats = NDArray[np.float32]
Examples = NDArray[np.int8]
"""One row for each example, as `self_play` describes them."""
Parameters = dict[str, Floats]

MOST_WEIGHT = 8.0
"""No weight gets larger, so that `evaluation`'s ints can't overflow."""
WEIGHT_DECAY = 0.01
_MOST_ACTIVE = evaluation.MOST_ACTIVE / FIRST_SCALE
_SLOPE_AT_THE_ENDS = 0.05
"""It is added to the slope of `squashed`, so that a sure but wrong estimate still learns."""


class Inputs:
    """Turns codes into the network's inputs.

    Each code but 0 has an input, which is 1 or 0. A slot for a number has one more, which grows
    with the number. Through that, what is learned of 17 also helps with 18.
    """

    def __init__(self, slots: list[Slot]) -> None:
        self.sizes = np.array([slot.size for slot in slots])
        self.before = np.cumsum(self.sizes - 1) - (self.sizes - 1)
        """For each slot, how many inputs the slots before it have."""
        self.ordered = np.flatnonzero([slot.is_ordered for slot in slots])
        self.steps = (2 / self.sizes[self.ordered]).astype(np.float32)
        self.count = 1 + int((self.sizes - 1).sum()) + len(self.ordered)
        """The first input is always 1, so its weights are the bias."""
        self._slots = np.repeat(np.arange(len(slots)), self.sizes - 1)
        self._codes = np.concatenate([np.arange(1, size, dtype=np.int8) for size in self.sizes])
        """For each input that is 1 or 0, these give its slot and its code."""

    def of(self, codes: Examples) -> Floats:
        """Return a row of inputs for each row of codes."""
        inputs = np.empty((len(codes), self.count), np.float32)
        inputs[:, 0] = 1
        inputs[:, 1 : 1 + len(self._slots)] = codes.take(self._slots, axis=1) == self._codes
        inputs[:, self.count - len(self.ordered) :] = codes[:, self.ordered] * self.steps
        return inputs

    def rows(self, first: Floats) -> Floats:
        """Return what each code of each slot adds to the sums, for these weights of the inputs."""
        slots = np.repeat(np.arange(len(self.sizes)), self.sizes)
        codes = np.concatenate([np.arange(size) for size in self.sizes])
        slopes = np.zeros((len(self.sizes), first.shape[1]), np.float32)
        slopes[self.ordered] = first[self.count - len(self.ordered) :] * self.steps[:, None]
        rows = first[self.before[slots] + codes] + codes[:, None] * slopes[slots]
        return np.where(codes[:, None] > 0, rows, 0).astype(np.float32)


def shapes(inputs: int, seats: int, outputs: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of each array of parameters. The heads lie side by side."""
    heads = seats + 1
    return {
        "first": (inputs, evaluation.FIRST_UNITS),
        "second": (evaluation.FIRST_UNITS, heads * SECOND_UNITS),
        "second_bias": (heads * SECOND_UNITS,),
        "last": (heads * SECOND_UNITS, outputs),
        "last_bias": (heads, outputs),
    }


def random_parameters(inputs: int, seats: int, outputs: int, seed: int) -> Parameters:
    """Return the parameters of a network that knows nothing yet."""
    rng = np.random.default_rng(seed)
    second = math.sqrt(3 / evaluation.FIRST_UNITS)
    widths = {"first": 0.1, "second": second, "second_bias": 0.05, "last": 0.3, "last_bias": 0.0}
    return {
        name: rng.uniform(-widths[name], widths[name], shape).astype(np.float32)
        for name, shape in shapes(inputs, seats, outputs).items()
    }


class Network:
    """Some parameters, which `learn` changes in place."""

    def __init__(self, slots: list[Slot], parameters: Parameters) -> None:
        self.inputs = Inputs(slots)
        self.parameters = parameters
        heads, self.outputs = parameters["last_bias"].shape
        self._masks = np.repeat(np.eye(heads, dtype=np.float32), SECOND_UNITS, axis=1)
        """For each head, which of the second layer's units are its own."""
        self._steps = 0
        self._means = {name: np.zeros_like(array) for name, array in parameters.items()}
        self._squares = {name: np.zeros_like(array) for name, array in parameters.items()}

    def learn(self, examples: Examples, rate: float) -> None:
        """Take one step of Adam toward the values of these examples."""
        self._steps += 1
        step = rate * math.sqrt(1 - 0.999**self._steps) / (1 - 0.9**self._steps)
        for name, gradient in self.gradients(examples)[1].items():
            array, mean, square = self.parameters[name], self._means[name], self._squares[name]
            mean += 0.1 * (gradient - mean)
            # The tiny term keeps these from the denormal floats, which are very slow.
            square += 0.001 * (gradient * gradient + 1e-12 - square)
            array *= 1 - step * WEIGHT_DECAY
            array -= step * mean / (np.sqrt(square) + 1e-4)

    def tidy(self) -> None:
        """Keep the weights within their limit, and Adam's means from becoming denormal."""
        for name, array in self.parameters.items():
            np.clip(array, -MOST_WEIGHT, MOST_WEIGHT, out=array)
            self._means[name][np.abs(self._means[name]) < 1e-12] = 0

    def gradients(self, examples: Examples) -> tuple[Floats, Parameters]:
        """Return the estimates for some examples, and the gradient of their squared error."""
        weights, slots = self.parameters, len(self.inputs.sizes)
        heads = examples[:, slots]
        targets = examples[:, slots + 1 : slots + 1 + self.outputs] / np.float32(ONE) - 1

        # Forward.
        inputs = self.inputs.of(examples[:, :slots])
        first_sums = inputs @ weights["first"]
        first = np.clip(first_sums, 0, _MOST_ACTIVE)
        second_sums = first @ weights["second"] + weights["second_bias"]
        slopes = np.maximum(second_sums > 0, np.float32(LEAK)) * self._masks[heads]
        second = second_sums * slopes
        outputs = second @ weights["last"] + weights["last_bias"][heads]
        shrinking = 1 / np.sqrt(1 + outputs * outputs)
        estimates = outputs * shrinking

        # Backward. Each `by_` is the slope of the error by those sums.
        by_outputs = (estimates - targets) * (shrinking**3 + _SLOPE_AT_THE_ENDS)
        by_second = (by_outputs @ weights["last"].T) * slopes
        by_first = (by_second @ weights["second"].T) * (first == first_sums)
        return estimates, {
            "first": inputs.T @ by_first,
            "second": first.T @ by_second,
            "second_bias": by_second.sum(axis=0),
            "last": second.T @ by_outputs,
            "last_bias": self._masks[heads, ::SECOND_UNITS].T @ by_outputs,
        }

    def weights(self, payoff_scale: float, best_payoff: float) -> Weights:
        """Return a copy of the network for searches."""
        first, second, second_bias, last, last_bias = self.parameters.values()
        heads = []
        for head in range(len(last_bias)):
            own = slice(head * SECOND_UNITS, (head + 1) * SECOND_UNITS)
            heads.append(
                Head(
                    second=_whole(second[:, own].T * SECOND_SCALE),
                    second_bias=tuple(second_bias[own].tolist()),
                    last=tuple(map(tuple, last[own].T.tolist())),
                    last_bias=tuple(last_bias[head].tolist()),
                )
            )
        return Weights(
            rows=_whole(self.inputs.rows(first) * FIRST_SCALE),
            starts=tuple(itertools.accumulate(self.inputs.sizes[:-1].tolist(), initial=0)),
            bias=_whole(first[:1] * FIRST_SCALE)[0],
            heads=tuple(heads),
            payoff_scale=payoff_scale,
            best_payoff=best_payoff,
        )


def _whole(matrix: Floats) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, np.rint(matrix).astype(int).tolist()))


def for_compiling(weights: Weights) -> Weights:
    """Return the weights with a large one in each layer of ints.

    The compiler makes room for numbers like those that it is shown, and weights grow as they learn.
    """

    def widened(row: tuple[int, ...]) -> tuple[int, ...]:
        return (int(-MOST_WEIGHT * SECOND_SCALE), *row[1:])

    heads = [head._replace(second=tuple(map(widened, head.second))) for head in weights.heads]
    rows = (*weights.rows[:-1], widened(weights.rows[-1]))
    return weights._replace(rows=rows, bias=widened(weights.bias), heads=tuple(heads))
