"""The texts that many votes are about, read in few queries and a few megabytes at a time."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Expression, TextField
from django.db.models.functions import Cast, Length

from arena.contests.exporting import exported_id
from arena.contests.models import Answer, Prompt
from arena.files.rows import Turns
from arena.text.prompt_context import NO_CONTEXT, Context, stored_context
from votes.models import Vote

CHARS_AT_A_TIME = 8_000_000


class Task(NamedTuple):
    exported_id: str = ""
    turns: Turns = ()
    context: Context = NO_CONTEXT
    is_erased: bool = False


class Texts(NamedTuple):
    task: Task
    answer_a: Turns
    answer_b: Turns


class _Ids(NamedTuple):
    prompt: int | None
    answer_a: int | None
    answer_b: int | None


def with_texts(votes: Sequence[Vote]) -> Iterator[tuple[Vote, Texts]]:
    """What is missing or erased is empty."""
    ids = _ids_of(votes)
    no_task = Task()
    for part in _parts_that_fit(ids):
        tasks, answers = _tasks(_prompt_ids(ids[part])), _answers(_answer_ids(ids[part]))
        for vote, (prompt, a, b) in zip(votes[part], ids[part], strict=True):
            yield vote, Texts(tasks.get(prompt, no_task), answers.get(a, ()), answers.get(b, ()))


def _ids_of(votes: Sequence[Vote]) -> list[_Ids]:
    """A vote that came with no texts is about the imported answers, as in the fit."""
    bare = [vote for vote in votes if not (vote.answer_a_id and vote.answer_b_id)]
    wanted = {
        (model, vote.prompt_id)
        for vote in bare
        for model in (vote.contestant_a_id, vote.contestant_b_id)
    }
    standing = Answer.objects.filter(
        prompt__in={vote.prompt_id for vote in bare}, is_standing=True, origin=Answer.Origin.IMPORT
    )
    imported: dict[tuple[int, int | None], int] = {
        (model, prompt): pk
        for pk, model, prompt in standing.values_list("pk", "contestant", "prompt").iterator()
        if (model, prompt) in wanted
    }
    return [
        _Ids(
            vote.prompt_id,
            vote.answer_a_id or imported.get((vote.contestant_a_id, vote.prompt_id)),
            vote.answer_b_id or imported.get((vote.contestant_b_id, vote.prompt_id)),
        )
        for vote in votes
    ]


def _prompt_ids(ids: Sequence[_Ids]) -> set[int]:
    return {each.prompt for each in ids if each.prompt}


def _answer_ids(ids: Sequence[_Ids]) -> set[int]:
    return {pk for each in ids for pk in (each.answer_a, each.answer_b) if pk}


def _parts_that_fit(ids: Sequence[_Ids]) -> Iterator[slice]:
    prompts = Prompt.everything.filter(pk__in=_prompt_ids(ids))
    answers = Answer.everything.filter(pk__in=_answer_ids(ids))
    prompt_chars = dict(prompts.values_list("pk", _chars("turns", *Context._fields)))
    answer_chars = dict(answers.values_list("pk", _chars("turns")))
    start = held = 0
    for position, (prompt, a, b) in enumerate(ids):
        chars = prompt_chars.get(prompt, 0) + answer_chars.get(a, 0) + answer_chars.get(b, 0)
        if held and held + chars > CHARS_AT_A_TIME:
            yield slice(start, position)
            start, held = position, 0
        held += chars
    yield slice(start, len(ids))


def _chars(*columns: str) -> Expression:
    first, *others = (Length(Cast(column, TextField())) for column in columns)
    return sum(others, first)


def _tasks(ids: Collection[int]) -> dict[int | None, Task]:
    prompts = Prompt.everything.filter(pk__in=ids)
    tasks: dict[int | None, Task] = {}
    for pk, status, key, turns, *context in prompts.values_list(
        "pk", "status", "key", "turns", *Context._fields
    ):
        if status == Prompt.Status.ERASED:  # It keeps its text until a worker gets to it.
            tasks[pk] = Task(exported_id(pk, key), is_erased=True)
        else:
            tasks[pk] = Task(exported_id(pk, key), tuple(turns), stored_context(*context))
    return tasks


def _answers(ids: Collection[int]) -> dict[int | None, Turns]:
    answers = Answer.everything.filter(pk__in=ids).exclude(prompt__status=Prompt.Status.ERASED)
    return {pk: tuple(turns) for pk, turns in answers.values_list("pk", "turns")}
