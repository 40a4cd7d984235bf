"""The estimate for all missing answers, against the one that is made call by call."""

import random

import pytest
from django.utils import timezone

from arena.contests.models import Prompt
from arena.contests.prompts import add_prompt
from arena.generation import backlog, kept_turns, planning
from arena.generation.models import Failure
from arena.generation.providers.types import Reply
from arena.text.prompt_context import Context, Message
from testbed.sample_files import picture
from tests.cast import add_answer, connect, make_arena
from tests.generation.fetching import attach

pytestmark = pytest.mark.django_db


@pytest.fixture
def arena(provider):
    """Prompts of every kind, some answered, some failed, and one answer begun."""
    arena, chance = make_arena(models=(), prompts=0), random.Random(0)
    models = [
        connect(arena, provider, "Alder", input_price=3, output_price=7, system_prompt="Be brief."),
        connect(arena, provider, "Birch", input_price=11, output_price=2),
        connect(arena, provider, "Cedar"),
        connect(arena, provider, "Paused", input_price=1, output_price=1),
    ]
    arena.contestants.filter(name="Birch").update(takes_pictures=False)
    arena.contestants.filter(name="Paused").update(paused=True)
    contexts = [
        Context(),
        Context(instructions="Antworte höflich.", reference='"引用"\n' * 9),
        Context(history=(Message("user", "Hello"), Message("assistant", "Grüß Gott"))),
        Context(attachments=attach(arena, {"shot.png": picture()})),
        Context(reference="A clause.", attachments=attach(arena, {"terms.txt": b"Pay now."})),
    ]
    for number in range(50):
        turns = [
            f"{number}" + '😀é"\\' * chance.randrange(30) for _ in range(chance.choice([1, 1, 3]))
        ]
        prompt = add_prompt(arena, turns, contexts[number % 5])
        for model in models:
            if chance.random() < 0.3:
                add_answer(model, prompt, *turns)
            if chance.random() < 0.2:
                Failure.objects.create(contestant=model, prompt=prompt, reason="Refused")
    models[0].answers.update(output_tokens=40)
    arena.prompts.filter(pk=prompt.pk).update(status=Prompt.Status.RETIRED)
    begun = next(call for call in planning.missing_calls(arena) if len(call.turns()) > 1)
    begun.replies = [Reply("A first reply.", "complete", "stop", "", 9, 9, None, 1)]
    kept_turns.keep(begun)
    return arena


def figures(estimate):
    return {
        (share.model.name, name): getattr(share, name)
        for share in estimate.shares
        for name in ("answers", "likely", "highest", "least_cap")
    }


def test_it_is_the_estimate_of_the_calls_that_a_run_would_make(arena, monkeypatch):
    monkeypatch.setattr(backlog, "PILES_AT_A_TIME", 7)
    for retry_before in (None, timezone.now()):
        calls = planning.missing_calls(arena, retry_before)
        assert any(call.replies for call in calls)
        expected = pytest.approx(figures(planning.estimate(calls)), rel=1e-12)
        assert figures(backlog.estimate(arena, retry_before)) == expected
        assert set(planning.waiting_prompts(arena, retry_before)) == {call.prompt for call in calls}
