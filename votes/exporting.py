"""An arena's votes with their texts: as rows that import again, and as pairs to tune on."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial

from django.utils.crypto import salted_hmac

from arena.accounts.models import User
from arena.contests.models import Arena
from arena.files.columns.layouts import CONTEXT
from arena.files.exporting import context_cells
from arena.files.rows import Outcome, Turns, VoteRow
from arena.groups.limits import NOTHING, Hidden
from arena.text.prompt_context import NO_CONTEXT
from arena.text.reasoning import strip_reasoning
from votes.importing.pieces import slices
from votes.models import Batch, Vote, VoteQuerySet
from votes.privacy.holding_back import for_lists
from votes.reasons.packing import unpacked
from votes.voted_texts import Texts, with_texts

PAIR_COLUMNS = ["prompt", "chosen", "rejected", "chosen_model", "rejected_model", *CONTEXT]
PAGE = 2000
PSEUDONYM = re.compile(r"voter-[0-9a-f]{10}")


def pseudonym(arena: Arena, voter: int | str) -> str:
    """The same in each export of this arena, and of no use in another."""
    return "voter-" + salted_hmac("pseudonym", f"{arena.pk} {voter!r}").hexdigest()[:10]


def exported_votes(arena: Arena) -> VoteQuerySet:
    """The votes that count, and LLM judges' verdicts, which are marked as such."""
    votes = arena.votes.filter(status=Vote.Status.COUNTED)
    published = votes.exclude(batch__in=Batch.objects.filter(is_published=False))
    return for_lists(arena, published.order_by("pk"))


def in_pages(votes: VoteQuerySet) -> Iterator[Vote]:
    """In their own order. A slow download must not hold a query open."""
    ids = array("q", votes.values_list("pk", flat=True).iterator(PAGE))
    for start in range(0, len(ids), PAGE):
        page = ids[start : start + PAGE]
        found = {vote.pk: vote for vote in Vote.objects.filter(pk__in=page)}
        yield from (found[pk] for pk in page if pk in found)


class VoteRows:
    def __init__(
        self, arena: Arena, *, name_voters: bool = False, hidden: Hidden = NOTHING
    ) -> None:
        """A vote on a hidden prompt comes without its texts, so that the ratings stay whole."""
        self._hidden = hidden.prompt_ids()
        self._arena, self._name_voters = arena, name_voters
        self._models = dict(arena.contestants.values_list("pk", "name"))
        self._pseudonym = cache(partial(pseudonym, arena))

    def of(self, votes: Iterable[Vote]) -> Iterator[VoteRow]:
        for page in slices(votes, PAGE):
            emails = self._emails(page)
            for vote, texts in with_texts(page):
                row = self._whole(vote, texts, emails)
                yield self._without_texts(row) if vote.prompt_id in self._hidden else row

    def _without_texts(self, row: VoteRow) -> VoteRow:
        ticked = tuple(each for each in row.voter_reasons if each in self._arena.reasons)
        return row._replace(
            prompt=(),
            answer_a=(),
            answer_b=(),
            comment="",
            context=NO_CONTEXT,
            voter_reasons=ticked,
        )

    def _whole(self, vote: Vote, texts: Texts, emails: Mapping[int, str]) -> VoteRow:
        is_verdict = vote.source == Vote.Source.JUDGE
        # Even a pseudonym would tie all of a person's votes to their most telling comment.
        is_unsigned = self._arena.is_anonymous and not is_verdict
        return VoteRow(
            vote.pk,
            self._models[vote.contestant_a_id],
            self._models[vote.contestant_b_id],
            Outcome(vote.outcome),
            texts.task.turns,
            texts.task.exported_id,
            texts.answer_a,
            texts.answer_b,
            voter="" if is_verdict or is_unsigned else self._voter(vote, emails),
            time=None if is_unsigned else vote.cast_at,
            llm_judge=vote.voter_label if is_verdict else "",
            count=vote.count,
            comment="" if texts.task.is_erased else vote.comment,
            shown_first=Outcome.A if vote.a_was_first else None,
            voter_reasons=unpacked(vote.reasons),
            automatic_tie=vote.source == Vote.Source.IDENTICAL or None,
            context=texts.task.context,
        )

    def _emails(self, votes: Iterable[Vote]) -> dict[int, str]:
        if not self._name_voters:
            return {}
        voters = User.objects.filter(pk__in={vote.voter_id for vote in votes})
        return dict(voters.values_list("pk", "email"))

    def _voter(self, vote: Vote, emails: Mapping[int, str]) -> str:
        if self._name_voters:
            return emails[vote.voter_id] if vote.voter_id else vote.voter_label
        voter = vote.voter_id or vote.voter_label
        return self._pseudonym(voter) if voter else ""


def preference_pairs(rows: Iterable[VoteRow]) -> Iterator[dict[str, object]]:
    return filter(None, map(pair_of, rows))


def pair_of(row: VoteRow) -> dict[str, object] | None:
    """For a vote by a person that had a winner, a prompt and two texts."""
    if row.llm_judge or row.outcome not in (Outcome.A, Outcome.B) or not row.prompt:
        return None
    sides = [
        (_replies(row.prompt, row.answer_a), row.model_a),
        (_replies(row.prompt, row.answer_b), row.model_b),
    ]
    (chosen, winner), (rejected, loser) = sides if row.outcome is Outcome.A else sides[::-1]
    if not chosen or not rejected or chosen == rejected:
        return None
    context = context_cells(row.context).values()
    cells = (row.prompt[0], chosen, rejected, winner, loser, *context)
    return dict(zip(PAIR_COLUMNS, cells, strict=True))


def _replies(prompt: Turns, answer: Turns) -> str:
    """All that follows the first message. Two conversations part ways there."""
    first, *later = map(strip_reasoning, answer or [""])
    turns = (
        f"\n\nUser: {asked}\n\nAssistant: {said}"
        for asked, said in zip(prompt[1:], later, strict=False)
    )
    return first + "".join(turns)
