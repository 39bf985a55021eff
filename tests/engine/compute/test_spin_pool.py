import time

import numpy as np
import pytest

from unbraid.compute import threads
from unbraid.compute.jit import kernel
from unbraid.compute.spin_pool import SpinPool, finish_part, next_part, post


@kernel
def add_the_amount(job, queue, worker, posted):
    amount, totals = job
    post(queue, posted)
    while True:
        part = next_part(queue, worker)
        if part < 0:
            break
        totals[part] += amount[0]
        finish_part(queue)


@pytest.mark.parametrize("cores", [1, 2, 5])
def test_each_part_is_done_once_a_round_with_that_round_s_inputs(cores, monkeypatch):
    monkeypatch.setattr(threads, "CORES", cores)
    amount, totals = np.zeros(1), np.zeros(7)
    pool = SpinPool(add_the_amount, (amount, totals), len(totals))
    for turn in range(1, 3000):
        amount[0] = turn
        pool.run()
        assert (totals == turn * (turn + 1) / 2).all()
        if turn % 500 == 0:
            time.sleep(0.01)  # the workers leave, and must be called back
