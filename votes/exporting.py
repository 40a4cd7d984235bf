"""An arena's votes with their texts: as rows that import again, and as pairs to tune on."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeVar

from django.utils.crypto import salted_hmac

from arena.accounts.models import User
from arena.contests.exporting import exported_id
from arena.contests.models import Answer, Arena, Prompt
from arena.files.columns.layouts import CONTEXT
from arena.files.exporting import context_cells
from arena.files.rows import Outcome, Turns, VoteRow
from arena.groups.limits import NOTHING, Hidden
from arena.text.caching import SizedCache
from arena.text.prompt_context import NO_CONTEXT, Context, stored_context
from arena.text.reasoning import strip_reasoning
from votes.models import Batch, Vote, VoteQuerySet
from votes.privacy.holding_back import for_lists
from votes.reasons.packing import unpacked

PAIR_COLUMNS = ["prompt", "chosen", "rejected", "chosen_model", "rejected_model", *CONTEXT]
CACHED_MEGABYTES = 32
PAGE = 2000
PSEUDONYM = re.compile(r"voter-[0-9a-f]{10}")

_T = TypeVar("_T")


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
        found = Vote.objects.in_bulk(page)
        yield from (found[pk] for pk in page if pk in found)


class VoteRows:
    def __init__(
        self, arena: Arena, *, name_voters: bool = False, hidden: Hidden = NOTHING
    ) -> None:
        """A vote on a hidden prompt comes without its texts, so that the ratings stay whole."""
        self._hidden = hidden.prompt_ids()
        self._arena, self._name_voters = arena, name_voters
        self._models = dict(arena.contestants.values_list("pk", "name"))
        imported = Answer.objects.filter(
            contestant__arena=arena, is_standing=True, origin=Answer.Origin.IMPORT
        )
        self._imported: dict[tuple[int, int | None], int] = {
            (who, prompt): pk
            for pk, who, prompt in imported.values_list("pk", "contestant", "prompt")
        }
        erased = arena.prompts.filter(status=Prompt.Status.ERASED)
        self._erased = set(erased.values_list("pk", flat=True))
        self._prompt = _remembering(_prompt)
        self._text = _remembering(_text)
        self._voter = cache(self._find_voter)

    def __call__(self, vote: Vote) -> VoteRow:
        row = self._whole(vote)
        if vote.prompt_id not in self._hidden:
            return row
        ticked = tuple(each for each in row.voter_reasons if each in self._arena.reasons)
        return row._replace(
            prompt=(),
            answer_a=(),
            answer_b=(),
            comment="",
            context=NO_CONTEXT,
            voter_reasons=ticked,
        )

    def _whole(self, vote: Vote) -> VoteRow:
        prompt_id, prompt, context = self._prompt(vote.prompt_id)
        is_verdict = vote.source == Vote.Source.JUDGE
        # Even a pseudonym would tie all of a person's votes to their most telling comment.
        is_unsigned = self._arena.is_anonymous and not is_verdict
        voter = "" if is_verdict or is_unsigned else self._voter(vote.voter_id or vote.voter_label)
        return VoteRow(
            vote.pk,
            self._models[vote.contestant_a_id],
            self._models[vote.contestant_b_id],
            Outcome(vote.outcome),
            prompt,
            prompt_id,
            # A vote that came with no texts is about the imported answers, as in the fit.
            self._text(
                vote.answer_a_id or self._imported.get((vote.contestant_a_id, vote.prompt_id))
            ),
            self._text(
                vote.answer_b_id or self._imported.get((vote.contestant_b_id, vote.prompt_id))
            ),
            voter=voter,
            time=None if is_unsigned else vote.cast_at,
            llm_judge=vote.voter_label if is_verdict else "",
            count=vote.count,
            comment="" if vote.prompt_id in self._erased else vote.comment,
            shown_first=Outcome.A if vote.a_was_first else None,
            voter_reasons=unpacked(vote.reasons),
            automatic_tie=vote.source == Vote.Source.IDENTICAL or None,
            context=context,
        )

    def _find_voter(self, voter: int | str) -> str:
        if voter and not self._name_voters:
            return pseudonym(self._arena, voter)
        return voter if isinstance(voter, str) else User.objects.get(pk=voter).email


def _remembering(read: Callable[[int | None], _T]) -> Callable[[int | None], _T]:
    kept: SizedCache[_T] = SizedCache(CACHED_MEGABYTES)

    def remembered(pk: int | None) -> _T:
        try:
            return kept[pk]
        except KeyError:
            kept[pk] = found = read(pk)
            return found

    return remembered


def _prompt(pk: int | None) -> tuple[str, Turns, Context]:
    if pk is None:
        return "", (), NO_CONTEXT
    prompts = Prompt.everything.values_list("status", "key", "turns", *Context._fields)
    status, key, turns, *context = prompts.get(pk=pk)
    if status == Prompt.Status.ERASED:  # It keeps its text until a worker gets to it.
        return exported_id(pk, key), (), NO_CONTEXT
    return exported_id(pk, key), tuple(turns), stored_context(*context)


def _text(pk: int | None) -> Turns:
    if pk is None:
        return ()
    status, turns = Answer.everything.values_list("prompt__status", "turns").get(pk=pk)
    return () if status == Prompt.Status.ERASED else tuple(turns)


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
