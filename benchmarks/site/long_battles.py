"""The arenas and the voting that `documents` times. It runs inside an installation."""

import json
import re
import time
from statistics import fmean

from django.db import transaction
from django.test import Client
from django.urls import reverse

from arena.accounts.models import User
from arena.contests.lifecycle import create_arena, open_arena
from arena.contests.models import Answer, Arena, Prompt, Role
from arena.contests.prompts import add_prompt
from arena.files.attachments.reading import read_attachment
from arena.runtime.startup import open_installation
from arena.text.caching import empty_all
from arena.text.prompt_context import Context
from benchmarks.site import documents as plan
from testbed.crowd import posted, sample_answer
from testbed.sample_files import contract
from votes.shown.preparing import prepare_answers

FORM = "application/x-www-form-urlencoded"


def measure() -> None:
    """Prints the mean seconds by kind. Each prompt has its own source, and no cache is warmed."""
    open_installation()
    _Voter(_arena(plan.PLAIN, prompts=2)).vote()  # loads the code and the templates
    arenas = {kind: _arena(kind, plan.PROMPTS) for kind in plan.KINDS}
    voters = {kind: _Voter(arena) for kind, arena in arenas.items()}
    unprepared = _mean_seconds(voters)
    for arena in arenas.values():
        prepare_answers(arena)
    empty_all()  # A worker's caches would be of no use to the web server.
    print(json.dumps({plan.PREPARED: _mean_seconds(voters), plan.UNPREPARED: unprepared}))


def _mean_seconds(voters: dict[str, "_Voter"]) -> dict[str, float]:
    seconds: dict[str, list[float]] = {kind: [] for kind in voters}
    for _ in range(plan.VOTES):
        for kind, voter in voters.items():
            seconds[kind].append(voter.vote())
    return {kind: fmean(each) for kind, each in seconds.items()}


@transaction.atomic
def _arena(kind: str, prompts: int) -> Arena:
    arena = create_arena(f"Arena {Arena.objects.count()}")
    models = [arena.contestants.create(name=f"Model {number}") for number in range(plan.MODELS)]
    remark = "\nGoogle is a party to it." if kind == plan.NAMES else ""
    for number in range(prompts):
        prompt = _prompt(arena, kind, number)
        for seat, model in enumerate(models):
            # No two arenas share a text, or one would find it rendered already.
            text = f"{arena.name}. {sample_answer(number, seat)}{remark}"
            origin = Answer.Origin.IMPORT
            Answer.measured([text], contestant=model, prompt=prompt, origin=origin).save()
    open_arena(arena)
    return arena


def _prompt(arena: Arena, kind: str, number: int) -> Prompt:
    turns, party = [f"When must supplier {number} deliver?"], f"Supplier {number}"
    if kind == plan.PLAIN:
        return add_prompt(arena, turns)
    if kind == plan.REFERENCE:
        clause = f'"{party}" shall deliver on time, and give notice of any delay in writing.\n'
        text = clause * (plan.REFERENCE_CHARS // len(clause) + 1)
        return add_prompt(arena, turns, Context(reference=text[: plan.REFERENCE_CHARS]))
    file = read_attachment("contract.pdf", contract(plan.PAGES, party))
    return add_prompt(arena, turns, files=[file])


class _Voter:
    def __init__(self, arena: Arena) -> None:
        user = User.objects.create(email=f"{arena.slug}@example.com")
        arena.memberships.create(user=user, role=Role.VOTER)
        self.client = Client(headers={"Host": "127.0.0.1", "HX-Request": "true"})
        self.client.force_login(user)
        self.page = self.client.get(reverse("vote", args=[arena.slug])).text

    def vote(self) -> float:
        """CPU seconds until the reply, which holds the next battle."""
        address = re.findall(r'hx-post="([^"]+)"[^>]* data-vote', self.page)[0]
        started = time.process_time()
        response = self.client.post(address, posted({"choice": "a"}), FORM)
        seconds = time.process_time() - started
        self.page = response.text
        return seconds
