"""What an admin opens or does takes as many queries with many rows as with few."""

from itertools import combinations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.accounts.models import User
from arena.contests.models import Role
from arena.contests.prompts import add_prompt
from arena.generation.models import Failure
from ratings.exports.files import export_file
from tests.api.test_api import Program
from tests.cast import add_answer, connect, make_arena, person
from votes.merging.combining import merge
from votes.models import Battle, Vote

pytestmark = pytest.mark.django_db


def admin_of(prompts, provider):
    """Each prompt has a voter of its own, a vote on each pair, and a failure."""
    arena = make_arena(f"With {prompts}", prompts=0)
    models = list(arena.contestants.order_by("pk"))
    failing = connect(arena, provider, "Failing", input_price=1, output_price=1)
    connect(arena, provider, "New", input_price=1, output_price=1)
    for number in range(prompts):
        prompt = add_prompt(arena, [f"Task {number}"] * (1 + number % 2))
        voter = User.objects.create(email=f"{number}@{arena.slug}.example")
        arena.memberships.create(user=voter, role=Role.VOTER)
        Failure.objects.create(contestant=failing, prompt=prompt, reason="Refused")
        answers = [
            add_answer(each, prompt, *[f"I am {each}."] * len(prompt.turns)) for each in models
        ]
        for a, b in combinations(answers, 2):
            shown = {"voter": voter, "prompt": prompt, "answer_a": a, "answer_b": b}
            battle = arena.battles.create(
                low=a.contestant, high=b.contestant, state=Battle.State.VOTED, **shown
            )
            sides = {"contestant_a": a.contestant, "contestant_b": b.contestant, "outcome": "a"}
            arena.votes.create(source=Vote.Source.STAFF, battle=battle, **sides, **shown)
        arena.votes.create(source=Vote.Source.IMPORT, prompt=prompt, **sides)
    return person(f"admin{prompts}", arena, Role.ADMIN)


def page(name):
    def open_it(admin):
        assert admin.open(name).status_code == 200

    return open_it


def api_list(path):
    def call(admin):
        assert Program(admin).call("GET", path, arena=admin.arena.slug).status_code == 200

    return call


def export(what, **options):
    def read(admin):
        assert list(export_file(admin.arena, what, "jsonl", **options))

    return read


def merge_two(admin):
    merge(*admin.arena.contestants.order_by("pk")[:2])


PAGES = "arena contestants answers prompts masked_names people voters giveaways"
LISTS = "prompts contestants generation answers?unblind=true votes?unblind=true"
ACTIONS = {
    **{f"page {name}": page(name) for name in PAGES.split()},
    **{f"list {path}": api_list(path) for path in LISTS.split()},
    **{f"export {what}": export(what) for what in ("prompts", "answers", "votes", "pairs")},
    "export with names": export("votes", name_voters=True),
    "merge": merge_two,
}


def queries_of(admin):
    counts = {}
    for name, act in ACTIONS.items():
        with CaptureQueriesContext(connection) as queries:
            act(admin)
        counts[name] = len(queries)
    return counts


def test_queries_do_not_grow_with_prompts_answers_voters_or_votes(provider):
    few, many = admin_of(2, provider), admin_of(8, provider)
    assert queries_of(many) == queries_of(few)
