import itertools
import threading

import pytest

from unbraid.data.errors import InputError
from unbraid.data.progress import Progress
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import State, Worker


@pytest.fixture
def worker():
    made = Worker()
    yield made
    made.stop()


def count(limit=None):
    for number in itertools.islice(itertools.count(), limit):
        yield Progress("Counting", 0.5)
        yield number
    return threading.current_thread()


def test_every_step_arrives_in_order_in_few_batches_from_another_thread(qtbot, worker):
    batches, threads = [], []
    worker.stepped.connect(batches.append)
    worker.start(count(20_000), threads.append)
    qtbot.waitUntil(lambda: bool(threads))
    assert list(itertools.chain(*batches)) == list(range(20_000))
    assert len(batches) < 200
    assert threads != [threading.main_thread()]


def test_step_takes_exactly_one_step_and_resume_takes_the_rest(qtbot, worker):
    steps = []
    worker.stepped.connect(steps.extend)
    worker.start(count(5), paused=True)
    worker.step()
    worker.step()
    qtbot.waitUntil(lambda: len(steps) >= 2)
    qtbot.wait(80)
    assert (steps, worker.state) == ([0, 1], State.PAUSED)
    worker.resume()
    qtbot.waitUntil(lambda: not worker.busy)
    assert steps == [0, 1, 2, 3, 4]


def test_a_replaced_job_is_closed_first_and_never_heard_of(qtbot, worker):
    entered, release, heard = threading.Event(), threading.Event(), []

    def slow():
        try:
            entered.set()
            release.wait()
            yield "stale"
        finally:
            heard.append("closed")

    worker.stepped.connect(heard.extend)
    worker.start(slow(), heard.append)
    entered.wait()
    worker.start(count(1))
    release.set()
    qtbot.waitUntil(lambda: not worker.busy)
    assert heard == ["closed", 0]


@pytest.mark.parametrize(
    ("error", "words"),
    [(InputError("a.wav: empty."), "a.wav: empty."), (RuntimeError("odd"), "odd"), (MemoryError(), "memory")],
)
def test_an_error_becomes_a_message_and_frees_the_worker(qtbot, qapp, error, words):
    def failing():
        yield 1
        raise error

    status = Status(qapp)
    qtbot.addWidget(status.banner)
    worker = status.new_worker(status)
    with qtbot.waitSignal(worker.failed):
        worker.start(failing())
    assert words in status.problem.text()
    assert not worker.busy
