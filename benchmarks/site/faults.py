"""Faults while 20 people vote: each kill several times over, and each fault of storage once."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.report import Table
from benchmarks.site.setups import EMBEDDED, SETUPS, new_site
from testbed import crowd
from testbed.servers import Postgres, Redis
from testbed.small_disks import small_disk
from testbed.storage_trials import SQLITE_DISK_MEGABYTES, StorageTrial
from testbed.trials import Site, Trial

VOTERS, TIMES = 20, 3
POSTGRESQL_DISK_MEGABYTES = 160
# Each process logs an outage in full at its start, so a minute's lines are overstated.
OUTAGE_SECONDS = 15


def withstand(table: Table, setup: str) -> None:
    with new_site(setup, workers=2) as site:
        trial = Trial(site, VOTERS)
        with site.running():
            with trial.voting(every=2):
                trial.voting_goes_on()
                for fault in trial.faults():
                    seconds = max(_recovery_seconds(trial, fault) for _ in range(TIMES))
                    table.row(setup, fault.__name__.replace("_", " "), f"{seconds:.0f} s")
            trial.send_one_vote_many_times()
            trial.board_catches_up()
        (lost, doubled), votes = trial.lost_and_doubled(), len(crowd.acknowledged(trial.voters))
    outcome = f"{lost} lost, {doubled} doubled"
    table.row(setup, f"all of these, {votes:,} votes", outcome, met=lost == doubled == 0)


def withstand_storage_faults(table: Table, setup: str) -> None:
    with ExitStack() as stack:
        size = SQLITE_DISK_MEGABYTES if setup == EMBEDDED else POSTGRESQL_DISK_MEGABYTES
        disk, servers = stack.enter_context(small_disk(size)), None
        if not disk:
            table.row(setup, "a full disk", "not tried: no right to mount a small one", "")
        if setup != EMBEDDED:
            postgres = Postgres(inside=disk and disk.folder)
            servers = stack.enter_context(postgres), stack.enter_context(Redis())
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), servers)
        trial = StorageTrial(site, VOTERS, disk, OUTAGE_SECONDS)
        with ExitStack() as voting:
            with site.running():
                voting.enter_context(trial.voting(every=1))
                trial.voting_goes_on()
                for fault in trial.faults():
                    seconds = _recovery_seconds(trial, fault)
                    lines = trial.log_lines_a_minute.get(fault.__name__)
                    logged = "" if lines is None else f"{lines:,.0f}"
                    table.row(setup, fault.__name__.replace("_", " "), f"{seconds:.0f} s", logged)
            start = time.perf_counter()
            trial.kill_a_migration_before_its_record()
            with site.running():
                trial.voting_goes_on()
                seconds = time.perf_counter() - start
                table.row(setup, "kill a migration before its record", f"{seconds:.0f} s", "")
                voting.close()
                trial.send_one_vote_many_times()
                trial.board_catches_up()
        (lost, doubled), votes = trial.lost_and_doubled(), len(crowd.acknowledged(trial.voters))
    outcome = f"{lost} lost, {doubled} doubled"
    table.row(setup, f"all of these, {votes:,} votes", outcome, "", met=lost == doubled == 0)


def _recovery_seconds(trial: Trial, fault) -> float:
    """From bringing it about until everyone has voted twice more and the board shows that."""
    start = time.perf_counter()
    fault()
    trial.voting_goes_on()
    trial.board_catches_up()
    return time.perf_counter() - start


def main() -> bool:
    table = Table("Faults", "Set-up", "Fault", f"Longest recovery of {TIMES}")
    for setup in SETUPS:
        withstand(table, setup)
    once = Table("Faults of storage", "Set-up", "Fault", "Until recovery", "Log lines a minute")
    for setup in SETUPS:
        withstand_storage_faults(once, setup)
    return table.met and once.met
