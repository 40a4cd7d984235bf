"""Faults while people vote. The tests run each once, and the benchmark many times."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property

import yaml

from testbed import crowd
from testbed.fake_provider import FakeProvider, answer
from testbed.installation import ROOT, Installation
from testbed.servers import eventually, free_port, new_database

KEYS = {"ARENA_SECRET_KEY": "0123456789abcdef" * 4, "ARENA_ENCRYPTION_KEY": "fedcba9876543210" * 4}

_HOLDS_A_REFIT = """
import time
from ratings.models import Refresh
while not Refresh.objects.filter(kind="refit").exclude(lease_holder=None).exists():
    time.sleep(0.002)
import os, signal
for pid in {pids}:
    os.killpg(pid, signal.SIGKILL)
print("true")
"""


def compose_services():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


class Site:
    """`arena serve`, or with `servers` the commands of docker-compose.yml, a folder each."""

    def __init__(self, folder, servers=None, workers=1):
        self.folder, self.servers, self.workers, self.port = folder, servers, workers, free_port()
        self.environment = {}
        if servers:
            postgres, redis = servers
            urls = {"DATABASE_URL": new_database(postgres.url), "REDIS_URL": redis.url}
            self.environment = {**KEYS, **urls, "ARENA_URL": f"http://127.0.0.1:{self.port}"}
            assert self.environment.keys() == compose_services()["web"]["environment"].keys()

    @cached_property
    def installation(self):
        return Installation(self.folder, **self.environment)

    @contextmanager
    def running(self):
        commands = {"serve": ["serve", "--processes", "2"]}
        if self.servers:
            services = compose_services()
            names = {"web": "web", "beat": "beat"} | {
                f"worker-{n}": "worker" for n in range(self.workers)
            }
            commands = {host: services[name]["command"][1:] for host, name in names.items()}
        with ExitStack() as stack:
            self.processes = [
                stack.enter_context(
                    (
                        Installation(self.folder / host, **self.environment)
                        if self.servers
                        else self.installation
                    ).serving(
                        *(word.replace("0.0.0.0", "127.0.0.1") for word in command),
                        port=self.port,
                        quietly=False,
                    )
                )
                for host, command in commands.items()
            ]
            yield self

    def having(self, mark):
        """The process ids of the parts whose command line has this in it."""
        return [
            pid for each in self.processes for pid, line in each.parts().items() if mark in line
        ]

    def kill(self, mark):
        for each in self.processes:
            if any(mark in line for line in each.parts().values()):
                each.kill_part(mark)


class Trial:
    def __init__(self, site, voters):
        self.site, self.installation = site, site.installation
        crowd.load_sample(self.installation, prompts=60, models=8)
        viewer, admin, *staff = crowd.enrol(
            self.installation, ["viewer", "admin"] + ["voter"] * voters
        )
        self.watcher, self.admin = crowd.Watcher(site.port, viewer), crowd.Visitor(site.port, admin)
        self.voters = [crowd.Voter(site.port, each) for each in staff]
        self._models = 0

    def voting(self, every=0.4):
        return crowd.acting(self.voters, every)

    def voting_goes_on(self):
        before = [len(each.acknowledged) for each in self.voters]
        pairs = list(zip(self.voters, before, strict=True))
        eventually(
            lambda: all(len(each.acknowledged) > count + 1 for each, count in pairs), "more votes"
        )

    def board_catches_up(self):
        wanted = len(crowd.acknowledged(self.voters))
        eventually(lambda: self.watcher.act() or self.watcher.votes >= wanted, "the board")

    def kill_the_web_server(self):
        self.site.kill("\0web\0")

    def kill_a_worker_in_a_refit(self):
        self.installation.python(_HOLDS_A_REFIT.format(pids=self.site.having("queues=ratings")))

    def kill_a_worker_in_a_generation(self):
        self._models += 1
        name = f"Fetched {self._models}"
        # Identical answers would add automatic ties, which look like doubled votes.
        mark = f"Note {self._models}"
        with FakeProvider() as provider:
            provider.respond = lambda request: answer(f"{mark} on {request.prompt}", delay=0.2)
            self.installation.run(
                "add-model", crowd.SLUG, name, "--url", provider.url, "--model", name
            )
            self.admin.ask("answers/", cap="")
            eventually(lambda: len(provider.chats) > 10, "the run to start")
            self.site.kill("queues=jobs")
            eventually(lambda: "only what is new" in (self.admin.ask("answers/") or ""), "the run")
        self.installation.run("export", crowd.SLUG, "--what", "answers", "-o", "answers.jsonl")
        rows = map(
            json.loads, (self.installation.folder / "answers.jsonl").read_text().splitlines()
        )
        assert sum(row["model"] == name for row in rows) == 60

    def stop_and_empty_redis(self):
        redis, errors = self.site.servers[1], sum(each.errors for each in self.voters)
        redis.stop()
        self.voting_goes_on()
        assert sum(each.errors for each in self.voters) == errors
        redis.start()

    def restart_postgres(self):
        postgres, errors = self.site.servers[0], sum(each.errors for each in self.voters)
        postgres.stop()
        eventually(
            lambda: sum(each.errors for each in self.voters) > errors, "a vote to be refused"
        )
        postgres.start()

    def faults(self):
        anywhere = [
            self.kill_the_web_server,
            self.kill_a_worker_in_a_refit,
            self.kill_a_worker_in_a_generation,
        ]
        return anywhere + (
            [self.stop_and_empty_redis, self.restart_postgres] if self.site.servers else []
        )

    def send_one_vote_many_times(self, times=20):
        """Once voting has stopped."""
        voter = self.voters[0]
        with ThreadPoolExecutor(times) as pool:
            replies = list(pool.map(lambda _: voter.send(), range(times)))
        assert all(each and "notice error" not in each for each in replies)
        assert (
            len({each.partition('" data-vote')[0][-60:] for each in replies}) == 1
        )  # one next battle
        voter.act()

    def lost_and_doubled(self):
        stored, promised = crowd.stored_votes(self.installation), crowd.acknowledged(self.voters)
        return len(promised.keys() - set(stored)), len(stored) - len(promised)
