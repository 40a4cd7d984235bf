"""The reply to a vote comes from a stencil, and is still what the template would give."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.contests.lifecycle import open_arena
from arena.contests.models import Role
from arena.contests.prompts import add_prompt
from tests.cast import add_answer, change, make_arena, person
from votes.shown.preparing import prepare_answers

TOKEN = "t" * 64
HOSTILE = '<b onclick="x">&amp; {{ 1 }} \\1 %(a)s</b>'


def replies(voter, **headers):
    """To a vote, and to asking for the same battle again, which no stencil serves."""
    headers["HX-Request"] = "true"
    sent = {"choice": "a", "csrfmiddlewaretoken": TOKEN}
    quick = voter.post(voter.url("cast", voter.battle().pk), sent, headers=headers)
    plain = voter.get(voter.url("vote"), headers=headers)
    assert "request" not in (quick.context or ())
    assert "request" in plain.context
    return quick.text, re.sub(r'(?<=csrfmiddlewaretoken" value=")\w+', TOKEN, plain.text)


def test_it_follows_everything_that_it_shows(db):
    arena = make_arena(prompts=12)
    open_arena(arena)
    voter, prompts = person("voter", arena, Role.VOTER), arena.prompts

    def check(shown, **headers):
        quick, plain = replies(voter, **headers)
        assert quick == plain
        assert shown in quick

    check("1 of 20 votes")
    check("2 of 20 votes")
    check("どちら", **{"X-Page-Language": "ja"})
    for fields, shown in [
        ({"slug": "other"}, "/other/"),
        ({"description": HOSTILE}, "&lt;b onclick"),
        ({"votes_wanted": 2000}, "6 of 2,000 votes"),
        ({"is_anonymous": True}, "without your name"),
        ({"reasons": ["Rude"]}, "Rude"),
        ({"closes_at": timezone.now() + timedelta(days=1), "votes_wanted": 1}, "Thank you!"),
    ]:
        change(arena, **fields)
        check(shown)
    arena.criteria.create(name="Manners")
    check("Manners")
    for fields, shown in [
        ({"name": "Tact"}, "Tact"),
        ({"less_is_better": True}, "1 is best"),
        ({"scale": "yes_no"}, "Yes"),
    ]:
        arena.criteria.update(**fields)
        check(shown)
    for field in ("category", "note", "instructions", "reference", "long_source"):
        prompts.update(**{field: f"some-{field}"})
        check(f"some-{field}")
    arena.declines.create(voter=voter.user, category="Law", battle_id=voter.battle().pk)
    check("Categories you declined")


@pytest.mark.parametrize("is_prepared", [False, True])
@pytest.mark.parametrize(
    "turns", [[HOSTILE], ["```\ncode\n```", "And then?"], [HOSTILE * 100, "A", "B"]], ids=len
)
def test_texts_fill_their_holes_as_text(db, turns, is_prepared):
    arena = make_arena(prompts=0)
    prompt = add_prompt(arena, turns)
    for number, model in enumerate(arena.contestants.all()):
        add_answer(model, prompt, *[f"I am ChatGPT. **{number}** {HOSTILE}"] * len(turns))
    open_arena(arena)
    if is_prepared:
        prepare_answers(arena)
    quick, plain = replies(person("voter", arena, Role.VOTER))
    assert quick == plain
    assert quick.count("<article") == 2 * len(turns)
    assert "<b onclick" not in quick
    assert "ChatGPT" not in quick


def test_a_message_is_not_left_out(voter):
    sent = {"choice": "report_a", "csrfmiddlewaretoken": TOKEN}
    voter.vote()
    assert "the admins will see" in voter.send("cast", voter.battle().pk, htmx=True, **sent).text
