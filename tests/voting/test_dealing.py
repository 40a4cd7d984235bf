"""Dealing from a lot and a stretch of prompts deals what looking at everything would."""

import random
from collections import Counter
from itertools import combinations

import pytest
from django.utils import timezone

from arena.accounts.models import User
from arena.contests.access import expose
from arena.contests.models import Answer, AnswerReview, Prompt, Role
from arena.jobs.models import Job
from tests.cast import add_answer, make_arena, person
from votes import dealing, scheduling
from votes.ballots import Ballot, store_if_waiting
from votes.identical.texts import as_seen
from votes.models import Battle, CategorySchedule, GiveawayReport, Suggestion, Vote
from votes.shared_prompts import SHORT_STRETCH, dealable_to, some_shared
from votes.turns import turn_of

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("same_prompt_ids")]


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    monkeypatch.setattr(scheduling, "chance", random.Random(0))


def vote_once(arena, user):
    battle = dealing.next_battle(arena, user)
    assert not battle or store_if_waiting(arena, user, battle.pk, Ballot(Vote.Outcome.A))
    return battle


def spoil(arena, voter, chance):
    """Something of everything that keeps an answer from being dealt."""
    answers, prompts = list(Answer.objects.order_by("pk")), list(arena.prompts.order_by("pk"))
    models = list(arena.contestants.order_by("pk"))

    def some(rows, number=3):
        return [each.pk for each in chance.sample(rows, number)]

    other = person("other", arena, Role.VOTER).battle()
    running, done = (
        arena.jobs.create(kind=Job.Kind.IMPORT, state=state) for state in ("running", "done")
    )
    changes = [
        {"is_standing": False},
        {"is_blank": True},
        {"added_by": running},
        {"added_by": done},
    ]
    for change in changes:
        Answer.everything.filter(pk__in=some(answers)).update(**change)
    for number, pk in enumerate(some(answers, 6)):
        AnswerReview.objects.create(answer_id=pk, is_withheld=number % 2)
    for number, pk in enumerate(some(answers, 6)):
        reporter = voter if number % 2 else other.voter
        GiveawayReport.objects.create(battle=other, answer_id=pk, voter=reporter)
    for number, pk in enumerate([*some(answers, 6), None]):
        suggestion = Suggestion.objects.create(arena=arena, author=other.voter, answer_id=pk)
        suggestion.readers.add(other.voter if number % 2 else voter)
    Prompt.everything.filter(pk__in=some(prompts)).update(status=Prompt.Status.RETIRED)
    Prompt.everything.filter(pk__in=some(prompts)).update(has_pictures=True)
    expose(voter, some(prompts))
    expose(other.voter, some(prompts))
    arena.contestants.filter(pk__in=some(models, 1)).update(takes_pictures=False)
    arena.contestants.filter(pk__in=some(models, 1)).update(paused=True)
    for number, prompt in enumerate(chance.sample(prompts, 6)):
        one, twin = chance.sample(list(Answer.everything.filter(prompt=prompt).order_by("pk")), 2)
        copy = Answer.measured([" " * (number % 2) + one.turns[0]])
        Answer.everything.filter(pk=twin.pk).update(turns=copy.turns, fingerprint=copy.fingerprint)


@pytest.mark.parametrize(("seed", "prompts"), [(0, 12), (1, 12), (2, SHORT_STRETCH + 8)])
def test_a_voter_is_dealt_each_pair_that_is_dealable_to_them_once(seed, prompts):
    arena = make_arena(models=["Alder", "Birch", "Cedar", "Damson"], prompts=prompts)
    voter = User.objects.create(email="voter@example.com")
    spoil(arena, voter, random.Random(seed))
    expected = [
        {one.pk, other.pk}
        for one, other in combinations(dealable_to(voter), 2)
        if one.prompt_id == other.prompt_id and as_seen(one.turns) != as_seen(other.turns)
    ]
    dealt = iter(lambda: vote_once(arena, voter), None)
    sides = [{battle.answer_a_id, battle.answer_b_id} for battle in dealt]
    assert sorted(map(sorted, sides)) == sorted(map(sorted, expected)) != []


def test_every_prompt_is_in_about_as_many_stretches_although_ids_have_gaps(voter, monkeypatch):
    monkeypatch.setattr(scheduling, "chance", random.Random(0))
    arena = make_arena("Large", models=["Alder", "Birch"], prompts=0)
    pair = tuple(sorted(arena.contestants.values_list("pk", flat=True)))
    for pk in (*range(1_000_000, 1_000_060), *range(2_000_000, 2_000_060)):
        prompt = Prompt.objects.create(pk=pk, arena=arena)
        for model in arena.contestants.all():
            add_answer(model, prompt, model.name)
    stretches = [some_shared(pair, voter.user, SHORT_STRETCH)[0] for _ in range(1600)]
    assert {len(stretch) for stretch in stretches} == {SHORT_STRETCH}
    times = Counter(prompt.id for stretch in stretches for prompt in stretch)
    assert len(times) == 120
    assert 115 < min(times.values()) <= max(times.values()) < 205  # 160 each, give or take 11


def test_with_more_prompts_than_a_stretch_votes_still_spread_evenly():
    arena = make_arena(models=["Alder", "Birch"], prompts=100)
    voters = [User.objects.create(email=f"{number}@example.com") for number in range(10)]
    votes = Counter(vote_once(arena, user).prompt_id for user in voters * 15)
    assert len(votes) == 100
    assert max(votes.values()) == 2


def test_a_small_category_is_found_among_many_prompts(voter):
    arena = make_arena("Large", models=["Alder", "Birch"], prompts=100)
    arena.goal = "categories"
    legal = list(arena.prompts.values_list("pk", flat=True)[:3])
    arena.prompts.filter(pk__in=legal).update(category="Legal")
    ids = sorted(arena.contestants.values_list("pk", flat=True))
    only = CategorySchedule(
        arena=arena, spellings=["Legal"], share=1, contestant_ids=ids, weights=[1]
    )
    scheduling.save_schedule(arena, ids, [1], [only])
    dealt = [vote_once(arena, voter.user).prompt_id for _ in range(4)]
    assert sorted(dealt[:3]) == sorted(legal)
    assert dealt[3] not in legal


@pytest.mark.parametrize("change", ["none", "paused", "newcomers", "staff"])
def test_tickets_draw_a_pair_as_often_as_the_weights_would(change, voter):
    arena = make_arena("Five", models=["Alder", "Birch", "Cedar", "Damson", "Elm"], prompts=1)
    ids = sorted(arena.contestants.values_list("pk", flat=True))
    scheduled = ids[: {"newcomers": 3, "staff": 4}.get(change, 5)]
    weights = [(number + 1) ** 2 for number, _ in enumerate(combinations(scheduled, 2))]
    scheduling.save_schedule(arena, scheduled, weights)
    arena.contestants.filter(pk=ids[-1]).update(
        paused=change == "paused", is_staff=change == "staff"
    )
    turn = turn_of(voter.user, arena)
    by_pair = dict(zip(combinations(scheduled, 2), weights, strict=True))
    active = sorted(turn.model_ids | turn.staff_ids)
    by_pair = {pair: by_pair.get(pair, max(weights)) for pair in combinations(active, 2)}
    if change == "staff":
        by_pair |= {(pk, ids[-1]): sum(weights) / 9 / 4 for pk in scheduled}
    draws = 800
    drawn = Counter(next(scheduling.pairs_to_try(arena, turn, None)) for _ in range(draws))
    assert set(drawn) <= set(by_pair)
    for pair, weight in by_pair.items():
        expected = draws * weight / sum(by_pair.values())
        assert drawn[pair] == pytest.approx(expected, abs=3.5 * expected**0.5)
    assert sorted(scheduling.pairs_to_try(arena, turn, None)) == sorted(by_pair)


def test_models_that_only_have_imported_votes_are_not_tried(arena, voter):
    ids = sorted(arena.contestants.values_list("pk", flat=True))
    scheduling.save_schedule(arena, ids, [1, 1, 1])
    arena.contestants.create(name="From a file")
    pairs = scheduling.pairs_to_try(arena, turn_of(voter.user, arena), None)
    assert sorted(pairs) == list(combinations(ids, 2))


def test_two_tabs_that_deal_at_once_show_the_same_battle(arena, voter):
    turn = turn_of(voter.user, arena)
    first, second = (dealing.next_battle(arena, voter.user, turn) for _ in range(2))
    assert first == second == Battle.objects.get()


def test_a_tab_that_was_overtaken_by_a_whole_vote_gets_a_new_battle(arena, voter):
    turn = turn_of(voter.user, arena)
    Battle.objects.filter(pk=voter.battle().pk).update(state="voted", decided_at=timezone.now())
    assert dealing.next_battle(arena, voter.user, turn) == Battle.objects.get(state="waiting")
