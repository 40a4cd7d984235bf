from pathlib import Path

import pytest

from testbed.small_disks import small_disk
from testbed.storage_trials import SQLITE_DISK_MEGABYTES, StorageTrial
from testbed.trials import Site, Trial

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="It reads /proc."),
]


def withstands(trial):
    with trial.site.running():
        with trial.voting():
            trial.voting_goes_on()
            for fault in trial.faults():
                fault()
                trial.voting_goes_on()
        trial.send_one_vote_many_times()
        trial.board_catches_up()
    assert trial.lost_and_doubled() == (0, 0)


def test_on_one_machine_no_kill_loses_or_doubles_a_vote(tmp_path):
    withstands(Trial(Site(tmp_path), voters=4))


def test_the_commands_of_the_compose_file_outlast_redis_and_postgres(tmp_path, servers):
    withstands(Trial(Site(tmp_path, servers, workers=2), voters=4))


def test_no_trouble_with_storage_or_large_input_loses_or_doubles_a_vote(tmp_path):
    """Where no small disk can be mounted, tests/operations/test_full_disk.py stands in for it."""
    with small_disk(SQLITE_DISK_MEGABYTES) as disk:
        withstands(StorageTrial(Site(tmp_path), voters=4, disk=disk))
