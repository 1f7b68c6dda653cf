"""Work that nobody waits for any more is stopped, and its process with it."""

import time
from concurrent.futures import CancelledError

import pytest

from bot.sandbox.sandbox import Sandbox
from bot.side_by_side import side_by_side


@pytest.fixture
def endless(settings):
    """A function that runs an endless process in the sandbox."""

    def run():
        sandbox = Sandbox(settings)
        with sandbox.scratch() as scratch:
            return sandbox.run(["/bin/bash", "-c", "touch started; sleep infinity"], scratch, [], seconds=30)

    return run


def wait_until_it_runs(work, settings):
    while not work.done() and not any(settings.triage_data_dir.glob("scratch/*/work/started")):
        time.sleep(0.01)


def test_ctrl_c_stops_the_running_process_and_starts_no_other(endless, settings):
    with pytest.raises(KeyboardInterrupt), side_by_side(1) as pool:
        running, waiting = pool.submit(endless), pool.submit(endless)
        wait_until_it_runs(running, settings)
        raise KeyboardInterrupt

    assert isinstance(running.exception(), CancelledError) and waiting.cancelled()


def test_the_end_of_a_pool_reaches_the_pools_inside_it(endless, settings):
    def in_an_inner_pool():
        with side_by_side(1) as inner:
            return inner.submit(endless).exception()

    with side_by_side(1) as pool:
        outer = pool.submit(in_an_inner_pool)
        wait_until_it_runs(outer, settings)

    assert isinstance(outer.result(), CancelledError)


def test_the_end_of_a_pool_leaves_other_work_alone(settings):
    sandbox = Sandbox(settings)
    with side_by_side(1) as pool, sandbox.scratch() as scratch:
        running = pool.submit(sandbox.run, ["/bin/sleep", "0.3"], scratch, [])
        with side_by_side(1) as other:
            other.submit(print).result()
        assert running.result().code == 0
