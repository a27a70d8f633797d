"""Compares the compiled part of numpy with numpy itself."""

import random
import runpy

import pytest

from compiling.harness import Comparer, compare
from compiling.optimizer import is_one_in, optimizer
from turnkit_fast.compiler.errors import Refusal

np = pytest.importorskip("numpy")

HEADER = """
import copy
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

LINES = np.array([[0, 1, 2], [3, 4, 5], [0, 5, 11]])
WEIGHTS = np.array([[1.0, -2.0, 0.5, 4.0]] * 3)

def shown(value):
    if isinstance(value, np.ndarray):
        return value.dtype.type.__name__, value.shape, tuple(value.flatten().tolist())
    return value
"""
CASES = """
A; A.T; A[1]; A[a % 3, b % 4]; A[-1][::-1]; A[:, 1:b]; A[a:, ::2]; A[None, ..., 0]; A[np.s_[1:, :2]]
A[a]; A[a, b]
A[A > 0]; A.ravel()[LINES]; A[[0, 2], [1, 3]]; A[np.nonzero(A)]; A[A[:, 0] > 0]
A + 1; 2 * A; A - A[0]; A * WEIGHTS; -A; abs(A); np.absolute(A); A // 2; A % 3; A / 2; A ** 2; np.sign(A)
A == a; A != A[:, :1]; (A > 0) & (A < 3); ~(A > 0); (A > 0) + (A > 1); ~A; A.astype(np.uint8, ) if (A >= 0).all() else 0
np.logical_and(A, A[0]); np.logical_or(A, 0); np.logical_not(A); np.maximum(A, a); np.minimum(A[0], A); np.where(A > 0, A, b)
A.sum(); A.sum(axis=0); np.sum(A > 0, axis=-1); A.any(); (A == 0).all(axis=1); A.max(); A.min(axis=0); np.amax(A); np.amin(A)
A.argmax(); np.argmin(A, axis=1); np.count_nonzero(A); np.count_nonzero(A, axis=0); np.trace(A); A.astype(float).sum()
np.argwhere(A == 0); np.flatnonzero(A); np.where(A)[1]; tuple([(r, c) for r, c in np.argwhere(A > 1)])
np.flip(A); np.flipud(A); np.fliplr(A); np.rot90(A, a); np.transpose(A); np.diag(A, 1); A.diagonal(a); np.roll(A, a); np.roll(A, b, axis=1)
A.reshape(2, -1); np.reshape(A.T, (2, 3, 2)); np.ravel(A[:, 1:]); np.concatenate([A, A[:1]]); np.stack([A[0], A[2]]); A.size; A.ndim; len(A)
sliding_window_view(A, (2, 2)).sum(axis=(2, 3)); sliding_window_view(A, 3, axis=1); np.trace(sliding_window_view(A, (2, 2)), axis1=2, axis2=3)
A @ A[0]; A.dot(A.T); np.dot(A[0], A[1]); np.matmul(A[:, 0], A); np.array_equal(A[0], A[1]); a in A; A[:1, :1].item()
np.zeros((2, 3)); np.ones(2, dtype=int); np.full((1, 2), a, np.int8); np.zeros_like(A); np.arange(a); np.array([a > 0, True]); np.asarray([[a, b], [b, a]])
A.tobytes(); np.frombuffer(A.tobytes(), dtype=np.int8); np.frombuffer(A.astype(np.int16).tobytes(), np.int16); tuple(A.flat); copy.deepcopy(A); np.copy(A)
np.eye(2, dtype=int) * a; np.tile(LINES[0], 2); np.tri(2); tuple(np.ndindex(2, 2)); A.dtype == np.int8
A[0, 0] + a; 1 - A[0, 1]; A[0, 0] * 0.5; np.int64(a) // 2; divmod(A[0, 0], 3); (A[0, 0] > 0) + (A[0, 1] > 0); int(A[0, 0]); float(A[1, 1]); np.bool(a)
cells[A[0, 0]]; sum(A[0] > 0); max(A[1]); A[0, 0] in {1, 2}; A[0, 0] in range(2); {1: 5}.get(A[0, 0]); hash(A[0, 0]); tuple(range(A[0, 0])); A[0, 0] == None; A[0, 0] != a; a != A[0, 1]
A[a % 3, 1] = b >> A; A[1] = A[2] >> A; A[A < 0] = 0 >> A; A[:, ::-1] = A >> A; A[1:, 1:] += 1 >> A; A.fill(a) >> A
B = A[1:]; B[0, 0] = 9 >> A; B = A.ravel(); B[5] = 9 >> A; B = A.copy(); B[0] = 9 >> A; B = A.flatten(); B[0] = 9 >> A
"""
"""Each line is one function. `x >> y` runs the statement x, and then shows y."""

EXAMPLES = [
    (rng.randint(-2, 4), rng.randint(-2, 4), tuple(rng.choices(range(-1, 4), k=12)))
    for rng in map(random.Random, range(40))
]


def function_of(case, folder):
    lines = ["def case(a, b, cells):", "    A = np.array(cells, dtype=np.int8).reshape(3, 4)"]
    names = []
    for part in case.split("; "):
        statement, _, result = part.rpartition(" >> ")
        if part.startswith("B = "):
            statement, result = part, "0"
        names.append(f"result{len(names)}")
        lines += [f"    {statement}", f"    {names[-1]} = shown({result})"]
    path = folder / "case.py"
    path.write_text(HEADER + "\n".join([*lines, f"    return ({', '.join(names)},)"]))
    return runpy.run_path(str(path))["case"]


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_it_gives_numpys_result_of_numpys_type(case, tmp_path):
    with optimizer(is_one_in(10, case)):
        comparer = Comparer(function_of(case, tmp_path), EXAMPLES)
        for arguments in EXAMPLES:
            comparer.check(arguments)
    assert comparer.stops == []
    assert comparer.answers


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("A * 100", "doesn't fit its numpy type"),
        ("(A * WEIGHTS).sum()", "in an order of its own"),
        ("B = A.T.ravel(); B[0] = 9 >> A", "must stay as it is"),
    ],
)
def test_it_stops_where_numpy_goes_its_own_way(case, words, tmp_path):
    with optimizer(False):
        stops = compare(function_of(case, tmp_path), EXAMPLES)
    assert stops and all(words in stop for stop in stops)


def test_a_function_that_is_lacking_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"numpy\.sin\(\) can't be compiled"):
        compare(function_of("np.sin(A)", tmp_path), EXAMPLES)
