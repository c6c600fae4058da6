"""Threads share one budget of memory and of turns."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from groundwork import limits
from groundwork.budget import Budget
from groundwork.errors import Busy

HALF = limits.INFERENCE_BYTES // 2


@pytest.fixture
def pool():
    with ThreadPoolExecutor(4) as executor:
        yield executor


def work(budget, nbytes, then=lambda: None):
    with budget.reserved(nbytes):
        return then()


def until_waiting(budget, count):
    deadline = time.monotonic() + 10
    while len(budget.waiting) != count:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_work_that_fits_runs_together(pool):
    budget, both = Budget(), Barrier(2, timeout=10)
    assert {job.result() for job in [pool.submit(work, budget, HALF, both.wait) for _ in range(2)]} == {0, 1}


def test_work_waits_for_memory_and_is_not_overtaken(pool):
    budget, done = Budget(), []
    with budget.reserved(HALF):
        pool.submit(work, budget, 2 * HALF, lambda: done.append("large"))
        until_waiting(budget, 1)
        last = pool.submit(work, budget, 1, lambda: done.append("small"))
        until_waiting(budget, 2)
        assert not done
    last.result()
    assert done == ["large", "small"]


def test_a_full_queue_refuses_at_once_and_the_rest_get_their_turn(pool):
    budget = Budget(most_running=1, most_waiting=1)
    with budget.reserved():
        queued = pool.submit(work, budget, 0, lambda: "answer")
        until_waiting(budget, 1)
        assert isinstance(pool.submit(work, budget, 0).exception(), Busy)
    assert queued.result() == "answer"


def test_waiting_ends_with_a_refusal(pool):
    budget = Budget(most_running=1, wait_seconds=0.01)
    with budget.reserved():
        assert isinstance(pool.submit(work, budget, 0).exception(), Busy)
    assert not budget.waiting


def test_a_thread_never_waits_for_itself_and_a_failure_frees_its_share(pool):
    budget = Budget(most_running=1, most_waiting=0)
    with pytest.raises(ZeroDivisionError), budget.reserved(), budget.reserved(2 * HALF):
        work(budget, HALF, lambda: 1 / 0)
    assert pool.submit(work, budget, 2 * HALF, lambda: "answer").result() == "answer"
