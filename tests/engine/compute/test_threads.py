import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from unbraid.compute.threads import map_on_cores, single_threaded_blas, spans, sum_on_cores
from unbraid.data.progress import finish


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]}


@pytest.fixture
def two_blas_threads():
    """Or there would be no limit to see where the environment has already set one."""
    if not blas_threads():
        pytest.skip("NumPy's BLAS cannot be limited here")
    with threadpool_limits(2, "blas"):
        yield


def test_outcomes_keep_their_order():
    assert map_on_cores(str, range(500)) == [str(number) for number in range(500)]
    assert finish(sum_on_cores(lambda span: sum(range(1000)[span]), spans(1000, 7), "")) == 499_500


def test_an_error_on_any_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_on_cores(lambda number: 1 / number, range(-50, 50))


def test_the_blas_limit_is_lifted_by_the_last_holder(two_blas_threads):
    with single_threaded_blas:
        with single_threaded_blas:
            pass
        assert blas_threads() == {1}
    assert blas_threads() == {2}


def test_the_blas_limit_can_be_set_by_one_thread_and_lifted_by_another(two_blas_threads):
    with single_threaded_blas:
        pass
    with ThreadPoolExecutor(1) as other:
        other.submit(single_threaded_blas.__enter__).result()
        during = blas_threads()
        single_threaded_blas.__exit__()
    assert during == {1}
    assert blas_threads() == {2}


def test_a_blas_that_is_loaded_while_the_limit_holds_is_limited_too():
    script = """
import numpy, threadpoolctl
from unbraid.compute.threads import single_threaded_blas
def threads():
    return {each["num_threads"] for each in threadpoolctl.threadpool_info() if each["user_api"] == "blas"}
before = threads()
with single_threaded_blas:
    import scipy.linalg
    with single_threaded_blas:
        assert threads() == {1}
assert threads() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
