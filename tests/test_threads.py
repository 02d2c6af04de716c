import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from polytopic._runtime.threads import Workers


def test_fits_that_overlap_hold_blas_until_the_last_one_ends():
    def blas_threads():
        return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]

    with threadpool_limits(2):
        before, first, second = blas_threads(), Workers().__enter__(), Workers().__enter__()
        first.__exit__()
        assert 1 in blas_threads()
        second.__exit__()
        assert blas_threads() == before


@pytest.mark.parametrize("n_jobs", [1, 2, 5])
@pytest.mark.parametrize("n_parts", [0, 1, 2, 4])
def test_results_keep_the_items_order(n_jobs, n_parts):
    with Workers(n_jobs) as workers:
        assert workers.map(str, range(n_parts)) == list("0123"[:n_parts])
