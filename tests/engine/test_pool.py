import threading

import numpy  # noqa: F401  (it loads the BLAS)
from threadpoolctl import threadpool_limits

from gausslab.engine import pool


def blas_threads():
    return {library["num_threads"] for library in pool._blas().info()}


def test_limits_that_overlap_on_several_threads_give_the_callers_blas_its_threads_back():
    entered, leave = threading.Event(), threading.Event()

    def later():
        with pool.one_blas_thread():
            entered.set()
            leave.wait()

    with threadpool_limits(2, "blas"):
        before, thread = blas_threads(), threading.Thread(target=later)
        with pool.one_blas_thread():
            thread.start()
            entered.wait()
        during = blas_threads()
        leave.set()
        thread.join()
        assert (during, blas_threads()) == ({1} if before else set(), before)
