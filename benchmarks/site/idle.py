"""What a site costs while nobody uses it, after people have voted and looked at the results."""

import time
from contextlib import suppress
from typing import NamedTuple

from arena.jobs.on_call import LEAVES_AFTER_SECONDS
from benchmarks.report import Table
from benchmarks.site import processes
from benchmarks.site.setups import EMBEDDED, SCALED_OUT, new_site, wait_for_votes
from testbed import crowd
from testbed.installation import Server
from testbed.trials import Site

VOTES, SETTLE_SECONDS, WATCH_SECONDS = 200, 10, 30
MOST_MEGABYTES, MOST_OF_A_CORE, MOST_KILOBYTES_A_SECOND = 297, 0.02, 2


class Use(NamedTuple):
    processes: int
    rss: float
    pss: float
    cores: float
    kilobytes_a_second: float

    def cells(self) -> list[str]:
        memory = [f"{self.rss:.0f} MB", f"{self.pss:.0f} MB"]
        rates = [f"{self.cores:.1%}", f"{self.kilobytes_a_second:.1f} KB/s"]
        return [str(self.processes), *memory, *rates]


def open_an_arena(site: Site) -> tuple[crowd.Voter, crowd.Watcher]:
    crowd.load_sample(site.installation, prompts=60, models=8)
    voter, viewer = crowd.enrol(site.installation, ["voter", "viewer"])
    return crowd.Voter(site.port, voter), crowd.Watcher(site.port, viewer)


def vote_and_look(voter: crowd.Voter, watcher: crowd.Watcher) -> None:
    for _ in range(VOTES + 1):
        voter.act()
    wait_for_votes(watcher, VOTES)
    assert watcher.ask("leaderboard/", whole_page=True)
    time.sleep(SETTLE_SECONDS)


def watch(servers: list[Server]) -> Use:
    roots = [each.process.pid for each in servers]
    pids, started = processes.family(roots), time.monotonic()
    seconds, written = processes.processor_seconds(pids), processes.bytes_written(pids)
    time.sleep(WATCH_SECONDS)
    pids, took = processes.family(roots), time.monotonic() - started
    return Use(
        len(pids),
        rss=processes.megabytes(pids, "Rss"),
        pss=processes.megabytes(pids, "Pss"),
        cores=(processes.processor_seconds(pids) - seconds) / took,
        kilobytes_a_second=(processes.bytes_written(pids) - written) / 1000 / took,
    )


def embedded(table: Table) -> None:
    with new_site(EMBEDDED) as site:
        people = open_an_arena(site)
        with site.installation.serving(port=site.port) as server:
            vote_and_look(*people)
            rss = processes.megabytes(processes.family([server.process.pid]), "Rss")
            table.row("`arena serve`, until its job worker leaves", "", f"{rss:.0f} MB", "", "", "")
            wait_for_the_job_worker_to_leave(server)
            use = watch([server])
    is_met = (
        use.rss <= MOST_MEGABYTES
        and use.cores <= MOST_OF_A_CORE
        and use.kilobytes_a_second <= MOST_KILOBYTES_A_SECOND
    )
    table.row("`arena serve`", *use.cells(), met=is_met)


def wait_for_the_job_worker_to_leave(server: Server) -> None:
    """One that stays is measured with the rest."""
    deadline = time.monotonic() + 1.5 * LEAVES_AFTER_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError):  # It left while it was looked at.
            if not any("queues=jobs" in line for line in server.parts().values()):
                break
        time.sleep(1)
    time.sleep(1)


def scaled_out(table: Table) -> None:
    with new_site(SCALED_OUT) as site:
        people = open_an_arena(site)
        with site.running():
            vote_and_look(*people)
            use = watch(site.processes)
    table.row("Scaled out, without PostgreSQL's and Redis's own", *use.cells())


def main() -> bool:
    table = Table("An idle site", "Set-up", "Processes", "RSS", "PSS", "Of a core", "Written")
    embedded(table)
    scaled_out(table)
    return table.met
