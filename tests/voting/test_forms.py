"""Reading a ballot from what the page sends."""

import pytest
from django.http import QueryDict

from votes.forms import VoteForm, ballot_in


@pytest.mark.parametrize(
    "sent",
    [
        "choice=a",
        "choice=both_bad&comment=&csrfmiddlewaretoken=x",
        "choice=a&choice=b",
        "choice=tie&comment=+Fine+",
        "choice=b&reasons=Wrong",
        "choice=b&reasons=Unknown",
        "choice=skip",
        "choice=",
        "",
    ],
)
def test_the_short_way_reads_what_the_form_would(arena, sent):
    form = VoteForm(arena, QueryDict(sent))
    is_vote = form.is_valid() and not form.is_skip
    assert ballot_in(QueryDict(sent), arena) == (form.ballot() if is_vote else None)


@pytest.mark.parametrize(("scores", "queries"), [(0, 0), (1, 1)])
def test_only_a_vote_with_scores_asks_for_the_rubric(
    arena, django_assert_num_queries, scores, queries
):
    data = {f"score_{arena.criteria.create(name='Tone').pk}_a": "3"} if scores else {}
    with django_assert_num_queries(queries):
        form = VoteForm(arena, {"choice": "a", **data})
        assert form.is_valid()
        assert len(form.ballot().scores) == scores
