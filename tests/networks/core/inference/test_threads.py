from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from networks.core.inference import one_thread


def fewest():
    return min(library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas")


def test_the_callers_setting_comes_back_when_the_last_user_leaves():
    with threadpool_limits(2):
        with one_thread:
            with one_thread:
                assert fewest() == 1
            assert fewest() == 1
        assert fewest() == 2


def test_each_thread_of_a_server_is_held_to_one_and_the_last_to_leave_need_not_be_the_first_to_enter():
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        with one_thread:
            pass
        assert other.submit(one_thread(fewest)).result() == 1
        with one_thread:
            other.submit(one_thread.__enter__).result()
        other.submit(one_thread.__exit__).result()
        assert fewest() == 2
