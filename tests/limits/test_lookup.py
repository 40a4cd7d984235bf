import pytest

from arena.contests.access import member_arena
from arena.contests.prompts import add_prompt, edit_prompt
from arena.groups.limits import hidden_from
from tests.cast import add_answer
from tests.limits.cast import answered_prompt, limit


@pytest.mark.parametrize(
    "spelling",
    ["LEGAL WORK", " legal  work", "Legal\xa0work", "Le\xadgal work", "\uff2cegal work\u200e"],
)
def test_a_limit_covers_a_later_prompt_however_its_category_is_spelt(arena, voter, spelling):
    limit(arena, "Legal work")
    prompt = add_prompt(arena, ["Read the lease"], category=spelling)
    add_prompt(arena, ["Read the menu"], category="Legal works")
    assert hidden_from(voter.user, arena).prompt_ids() == {prompt.pk}


def test_only_being_in_the_group_gets_round_a_limit(arena, owner, admin, viewer, voter):
    prompt = add_prompt(arena, ["Read the lease"], category="Legal")
    limit(arena, "Legal", voter)
    limit(arena, "Pay", owner, admin, viewer, group="Payroll")
    for user in (owner.user, admin.user, viewer.user, None):
        assert hidden_from(user, arena).covers(prompt)
    assert not hidden_from(voter.user, arena)


def test_earlier_wordings_are_hidden_whatever_their_category_was(arena, voter):
    first = answered_prompt(arena, "Read the lease", "")
    second = edit_prompt(first, ["Read this lease"])
    add_answer(arena.contestants.first(), second, "Done")
    third = edit_prompt(second, ["Read that lease"], category="Legal")
    limit(arena, "Legal")
    assert hidden_from(voter.user, arena).prompt_ids() == {first.pk, second.pk, third.pk}


def test_a_row_with_no_prompt_is_not_left_out(arena, voter):
    prompt = add_prompt(arena, ["Read the lease"], category="Legal")
    limit(arena, "Legal")
    a, b, _ = arena.contestants.all()
    votes = [
        arena.votes.create(contestant_a=a, contestant_b=b, outcome="a", source="import", prompt=on)
        for on in (None, prompt)
    ]
    assert (
        list(hidden_from(voter.user, arena).left_out_of(arena.votes.all(), "prompt")) == votes[:1]
    )


def test_it_costs_an_arena_without_limits_no_query(arena, voter, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert not hidden_from(voter.user, member_arena(voter.user, arena.slug))
