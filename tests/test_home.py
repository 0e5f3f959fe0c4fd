import subprocess
import sys

import pytest

from qaeval import home

HOLD = "import sys; from qaeval import home\nwith home.lock('held', shared={}): print(flush=True); sys.stdin.read()"


@pytest.mark.parametrize(("shared", "holders"), [(False, 1), (True, 2)])
def test_a_lock_is_held_until_its_last_holder_is_killed(shared, holders):
    command = [sys.executable, "-c", HOLD.format(shared)]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(holders)]
    assert all(process.stdout.readline() for process in processes)
    for process in processes:
        with process:
            assert home.is_locked("held")
            process.kill()
    assert not home.is_locked("held")
