"""A refit from the votes that a worker has kept stores what one from scratch would."""

import random
from contextlib import suppress
from dataclasses import fields

import numpy as np
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from arena.contests.contestants import rename, set_paused
from arena.contests.lifecycle import close_arena, open_arena
from arena.contests.models import Arena, Role
from arena.contests.prompts import add_prompt
from arena.errors import UserError
from arena.jobs.models import Job
from ratings.refit import following, keeping, refitting
from ratings.refit.fitting import fit_arena
from ratings.refit.following import Followed
from ratings.refit.refitting import current_boards
from ratings.refit.schedules import schedules
from ratings.refit.stored_votes import load_votes
from ratings.refit.weighting import weighting_of
from testbed.fake_provider import answer
from testbed.servers import eventually
from tests.cast import add_answer, as_csv, change, connect, load, make_arena, person, run_jobs
from votes import arrivals, casting, exclusions, scheduling
from votes.ballots import Ballot
from votes.dealing import next_battle
from votes.giveaways.deciding import decide
from votes.importing.undoing import create_undo
from votes.live import conversations
from votes.merging.combining import merge
from votes.models import Vote

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def keeper(monkeypatch):
    monkeypatch.setattr(refitting, "KEEPER", keeper := keeping.Keeper())
    monkeypatch.setattr(scheduling, "chance", random.Random(0))
    return keeper


@pytest.fixture
def fresh_loads(monkeypatch):
    """The arenas that refits have read in full."""
    loads, afresh = [], Followed.afresh
    monkeypatch.setattr(Followed, "afresh", lambda arena: loads.append(arena) or afresh(arena))
    return loads


def vote(arena, user, outcome="a"):
    if battle := next_battle(arena, user):
        casting.cast(battle, Ballot(Vote.Outcome(outcome)))
    return battle


def arrays(stored):
    votes = stored.evidence.comparisons
    return {
        **{field.name: getattr(votes, field.name) for field in fields(votes)},
        "both_bad": stored.evidence.both_bad,
        "has_text": stored.evidence.has_text,
        **{name: getattr(stored, name) for name in ("prompt", "is_live", "is_automatic")},
    }


def assert_as_from_scratch(arena):
    boards = current_boards(arena)
    arena.refresh_from_db()
    stored = load_votes(arena)
    fitted = fit_arena(stored, weighting_of(stored))
    assert boards == fitted.boards
    assert arena.schedule.weights == schedules(stored, fitted).weights
    return stored


class Happenings:
    """What people do to an arena, each chosen by chance."""

    def __init__(self, seed, provider):
        self.chance, self.serial = random.Random(seed), iter(range(1000))
        self.arena = arena = make_arena(models=(), prompts=0)
        provider.respond = lambda request: answer("A live word. " * len(str(request.messages)))
        for name, price in (("Alder", 10), ("Birch", 8)):
            connect(arena, provider, name, input_price=price, output_price=price)
        for name in ("Cedar", "Damson"):
            arena.contestants.create(name=name, input_price=1, output_price=1)
        arena.contestants.filter(name="Alder").update(in_use_today=True)
        for number in range(8):
            prompt = add_prompt(arena, [f"Task {number}"], category="xy"[number % 2])
            for seat, model in enumerate(arena.contestants.order_by("pk")):
                is_twin = number == 0 and seat < 2  # They bring automatic ties.
                add_answer(model, prompt, "Word. " * (1 if is_twin else self.chance.randint(2, 99)))
        goal = Arena.Goal.CATEGORIES if seed % 3 == 2 else Arena.Goal.CHOOSE
        change(arena, live_battles="together", is_anonymous=seed % 2 == 1, goal=goal)
        open_arena(arena)
        self.voters = [person(f"voter{n}", arena, Role.VOTER).user for n in range(5)]
        self.battles, self.imports = [], []

    def some(self):
        often = [self.votes] * 4 + [self.undo] * 3 + [self.live_vote, self.new_prompt, self.take_in]
        edits = [self.exclusion, self.upload, self.undo_upload, self.merge, self.pause]
        edits += [self.weights, self.rename, self.withhold]
        happenings = self.chance.choices(often, k=self.chance.randint(1, 3))
        if self.chance.random() < 0.3:
            happenings.insert(self.chance.randrange(2), self.chance.choice(edits))
        for happen in happenings:
            self.arena.refresh_from_db()
            with suppress(UserError):
                happen()

    def votes(self):
        for user in self.chance.sample(self.voters, 3):
            if battle := vote(self.arena, user, self.chance.choice(Vote.Outcome.values)):
                self.battles.append(battle)

    def undo(self):
        if self.battles:
            casting.undo(self.battles.pop(self.chance.randrange(len(self.battles))))

    def live_vote(self):
        words = "Draft a memo. " * self.chance.randint(1, 30)
        conversation = conversations.start(self.arena, self.chance.choice(self.voters), words)
        run_jobs()
        conversations.vote(conversation, Ballot(Vote.Outcome.B))

    def new_prompt(self):
        add_prompt(self.arena, [f"Later task {next(self.serial)}"], category="z", family="later")

    def take_in(self):
        arrivals.take_in(self.arena.pk)

    def exclusion(self):
        if earlier := self.arena.exclusions.first():
            exclusions.restore(earlier)
        else:
            exclusions.exclude(self.arena, self.chance.choice(self.voters), "Careless.")

    def upload(self):
        row = {"model_a": self._model().name, "model_b": f"Guest {next(self.serial)}"}
        rows = [row | {"winner": side, "count": self.chance.randint(1, 2)} for side in "ab"]
        self.imports.append(load(self.arena, {"votes.csv": as_csv(rows)}))

    def undo_upload(self):
        if self.imports:
            create_undo(self.imports.pop())
            assert_as_from_scratch(self.arena)  # while it waits for a worker
            run_jobs()

    def merge(self):
        merge(self.arena.contestants.order_by("pk").last(), self._model())

    def pause(self):
        model = self._model()
        set_paused(model, not model.paused)

    def weights(self):
        change(self.arena, weight_by="category", weights={"x": self.chance.choice([0, 1, 3])})
        self.arena.revise()

    def withhold(self):
        for each in self._model().answers.filter(is_standing=True).order_by("pk")[:4]:
            decide(self.arena, each, withhold=True)

    def rename(self):
        rename(self._model(), f"Renamed {next(self.serial)}")

    def _model(self):
        return self.chance.choice(list(self.arena.contestants.order_by("pk")))


@pytest.mark.parametrize(
    ("seed", "rounds"),
    [(0, 8), *(pytest.param(seed, 20, marks=pytest.mark.slow) for seed in (1, 2, 4))],
)
def test_whatever_happens_the_boards_are_as_from_scratch(
    seed, rounds, provider, fresh_loads, monkeypatch
):
    fitted_to = []
    monkeypatch.setattr(
        refitting, "fit_arena", lambda *given: fitted_to.append(given[0]) or fit_arena(*given)
    )
    happenings = Happenings(seed, provider)
    for _ in range(rounds):
        happenings.some()
        happenings.votes()  # A new prompt alone is no reason for a refit.
        stored = assert_as_from_scratch(happenings.arena)
        kept = fitted_to[-1]
        np.testing.assert_equal(arrays(kept), arrays(stored))
        assert kept.prompts == stored.prompts
        for model in stored.contestants:
            assert kept.totals.mean_cost(model) == stored.totals.mean_cost(model)
    assert len(fresh_loads) <= len(fitted_to) * 2 / 3


def test_votes_and_undos_are_followed_without_reading_the_others(arena, voter, fresh_loads):
    assert_as_from_scratch(arena)
    battles = [vote(arena, voter.user) for _ in range(3)]
    assert_as_from_scratch(arena)
    for battle in battles:
        casting.undo(battle)
        stored = assert_as_from_scratch(arena)
    assert (len(stored.prompt), len(fresh_loads)) == (0, 1)


def test_an_excluded_voters_later_votes_are_counted_as_left_out(arena, voter, fresh_loads):
    exclusions.exclude(arena, voter.user, "Careless.")
    assert current_boards(arena).raw["excluded"] == 0
    battle = vote(arena, voter.user)
    assert current_boards(arena).raw["excluded"] == 1
    casting.undo(battle)
    assert (current_boards(arena).raw["excluded"], len(fresh_loads)) == (0, 1)


def test_an_anonymous_arena_gains_and_loses_its_crowd(arena):
    change(arena, is_anonymous=True)
    counted = []
    for number in range(5):
        battle = vote(arena, person(f"voter{number}", arena, Role.VOTER).user)
        counted.append(current_boards(arena).raw["votes"])
    casting.undo(battle)
    assert [*counted, current_boards(arena).raw["votes"]] == [0, 0, 0, 0, 5, 0]


def test_a_vote_that_commits_after_a_later_one_takes_its_place(arena, voter, fresh_loads):
    for outcome in ("a", "b", "tie"):
        vote(arena, voter.user, outcome)
    slow = arena.votes.order_by("pk").first()
    Vote.objects.filter(pk=slow.pk).delete()
    current_boards(arena)
    slow.save()
    assert len(assert_as_from_scratch(arena).prompt) == 3
    assert len(fresh_loads) == 1


def test_a_prompt_that_commits_after_a_later_one_is_not_missed(arena, voter):
    slow, _ = (add_prompt(arena, [text]) for text in ("Slow", "Quick"))
    arena.prompts.filter(pk=slow.pk).delete()
    followed = Followed.afresh(arena)
    slow.save()
    assert followed.brought_up_to(arena) is None


def test_a_database_that_has_gone_back_is_read_again(arena, voter):
    current_boards(arena)
    with transaction.atomic():
        vote(arena, voter.user, "a")
        current_boards(arena)
        transaction.set_rollback(True)
    vote(arena, voter.user, "b")
    arrivals.take_in(arena.pk)  # It has the revision that the lost vote had.
    assert_as_from_scratch(arena)


def test_very_many_changes_are_read_with_all_the_others(arena, voter, fresh_loads, monkeypatch):
    monkeypatch.setattr(following, "MOST_CHANGES", 1)
    current_boards(arena)
    vote(arena, voter.user)
    vote(arena, voter.user)
    assert (current_boards(arena).raw["votes"], len(fresh_loads)) == (2, 2)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size.")
def test_changed_votes_are_found_without_going_through_the_arenas(arena, voter):
    followed = Followed.afresh(arena)
    for _ in range(3):
        vote(arena, voter.user)
    arrivals.take_in(arena.pk)
    arena.refresh_from_db()
    with CaptureQueriesContext(connection) as queries:
        followed.brought_up_to(arena)
    on_votes = [each["sql"] for each in queries if 'FROM "votes_vote"' in each["sql"]]
    with connection.cursor() as cursor:
        plans = [str(cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()) for sql in on_votes]
    assert len(plans) == 2
    assert "vote_revision" in plans[0]
    assert "rowid=?" in plans[1]


def test_the_arena_longest_unused_makes_room(db, keeper, monkeypatch):
    arenas = [make_arena(name, prompts=1) for name in ("One", "Two", "Three")]
    monkeypatch.setattr(keeping, "MOST_BYTES", 2 * Followed.afresh(arenas[0]).size)
    for each in [*arenas, make_arena("Too large", prompts=3)]:
        current_boards(each)
    assert keeper.arena_ids() == [arenas[1].pk, arenas[2].pk]


def test_nothing_is_kept_of_an_arena_that_is_unused(arena, keeper, monkeypatch):
    monkeypatch.setattr(keeping, "IDLE_SECONDS", 0.01)
    current_boards(arena)
    eventually(lambda: not keeper.arena_ids(), "the votes to be dropped")


def test_nothing_is_kept_of_an_arena_that_is_gone_closed_or_being_changed(arena, keeper):
    gone, closed = (make_arena(name, prompts=1) for name in ("Gone", "Closed"))
    for each in (gone, closed):
        current_boards(each)
    assert keeper.arena_ids() == [gone.pk, closed.pk]
    gone.delete()
    close_arena(closed)
    closed.revise()
    arena.jobs.create(kind=Job.Kind.ERASURE, title="Erase")
    for each in (closed, arena):
        current_boards(each)
    assert keeper.arena_ids() == []
