"""The pool of threads that the referees work in."""

import threading

import pytest

from turnkit import MachineError
from turnkit_arena.threads import in_threads


def test_each_item_comes_once_with_its_result():
    finished = [pair for batch in in_threads(str, range(500), threads=3) for pair in batch]
    assert sorted(finished) == [(number, str(number)) for number in range(500)]


def test_the_results_before_an_error_are_not_lost():
    finished = []
    with pytest.raises(ZeroDivisionError):
        for batch in in_threads(lambda number: 6 // number, [3, 2, 0], threads=1):
            finished += batch
    assert finished == [(3, 2), (2, 3)]


def test_closing_cancels_the_rest_and_does_not_wait():
    begun, may_end = [], threading.Event()

    def work(number):
        begun.append(threading.current_thread())
        return number == 0 or may_end.wait(60)

    working = in_threads(work, range(100), threads=1)
    assert next(working) == [(0, True)]
    working.close()
    may_end.set()
    begun[0].join()
    assert len(begun) <= 2


def test_a_thread_that_cannot_start_is_the_machines_failure(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(MachineError, match="Lower --jobs"):
        next(in_threads(str, [1], threads=1))
