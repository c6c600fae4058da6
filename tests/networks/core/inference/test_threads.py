from threadpoolctl import threadpool_info, threadpool_limits

from networks.core.inference import one_thread


def test_the_callers_setting_comes_back_when_the_last_user_leaves():
    def fewest():
        return min(library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas")

    with threadpool_limits(2):
        with one_thread:
            with one_thread:
                assert fewest() == 1
            assert fewest() == 1
        assert fewest() == 2
