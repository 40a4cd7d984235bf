"""A blank ballot is rendered once, and is still what its template would give."""

import pytest
from django.template.loader import render_to_string
from django.utils import translation

from tests.cast import change
from votes.forms import VoteForm
from votes.shown.ballots import blank_ballot


def test_it_follows_everything_that_it_shows(arena):
    seen = set()

    def check(category="", declined=False):
        context = {"arena": arena, "battle": {"category": category}, "declined": declined}
        plain = render_to_string("voting/ballot.html", context | {"ballot": VoteForm(arena)})
        assert blank_ballot(arena, VoteForm(arena), category, declined=declined) == plain
        assert plain not in seen
        seen.add(plain)

    check()
    check(category="Law")
    check(declined=True)
    with translation.override("ja"):
        check()
    for fields in ({"slug": "other"}, {"is_anonymous": True}, {"reasons": ["Rude"]}):
        change(arena, **fields)
        check()
    arena.criteria.create(name="Tone")
    check()
    for fields in ({"name": "Tact"}, {"less_is_better": True}, {"scale": "yes_no"}):
        arena.criteria.update(**fields)
        check()


@pytest.mark.parametrize(("scores", "queries"), [(0, 0), (1, 1)])
def test_only_a_vote_with_scores_asks_for_the_rubric(
    arena, django_assert_num_queries, scores, queries
):
    data = {f"score_{arena.criteria.create(name='Tone').pk}_a": "3"} if scores else {}
    with django_assert_num_queries(queries):
        form = VoteForm(arena, {"choice": "a", **data})
        assert form.is_valid()
        assert len(form.ballot().scores) == scores
