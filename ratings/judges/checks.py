"""Checks by program: how often each contestant gives a prompt's expected answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from arena.contests.models import Answer, Arena, Contestant, ErasedAnswer, Prompt
from arena.text.checks import is_check, passes
from ratings.findings.stored import FindingType
from ratings.findings.subject import Subject
from ratings.stats.averages import share
from ratings.stats.results import Effect
from votes.importing.pieces import pieces


@dataclass(frozen=True, kw_only=True)
class PassRate:
    id: int
    model: str
    passed: int
    checked: int
    rate: Effect

    @property
    def failed(self) -> int:
        return self.checked - self.passed


@dataclass(frozen=True)
class Checks:
    prompts: int = 0
    models: list[PassRate] = field(default_factory=list)
    references: int = 0
    """The prompts whose expected answer cannot be a check."""


@dataclass(frozen=True)
class Failures:
    """The prompts on which one contestant failed. All are ids."""

    contestant: int
    prompts: list[int]


CHECKS = FindingType("checks", Checks, version=3)
# Apart from the pass rates, because it can be long and only one page needs it.
FAILURES = FindingType("failed checks", list[Failures], version=1)


def is_right(prompt: Prompt, answer: Answer) -> bool:
    return passes(prompt.expected, "".join(answer.visible_turns[-1:]))


class _Result(NamedTuple):
    answer: int
    contestant: int
    prompt: int
    family: str
    passed: bool


def run_checks(subject: Subject) -> tuple[Checks, list[Failures]]:
    prompts = _with_expected_answers(subject.arena)
    tasks, kept = _checks_among(prompts), _kept_results(subject.arena)
    results: dict[int, dict[object, list[bool]]] = defaultdict(lambda: defaultdict(list))
    failed = defaultdict(list)
    for result in kept or _results(prompts, tasks):
        results[result.contestant][result.family or result.prompt].append(result.passed)
        if not result.passed:
            failed[result.contestant].append(result.prompt)
    checked = [each for each in subject.stored.contestants if each.pk in results]
    rates = [_pass_rate(each, [*results[each.pk].values()]) for each in checked]
    failures = [Failures(each.pk, sorted(failed[each.pk])) for each in checked]
    number = len({result.prompt for result in kept} or tasks)
    return Checks(number, rates, references=len(prompts) - len(tasks)), failures


def keep_results(arena: Arena) -> None:
    """Call it before all of an arena's texts are erased, so that its pass rates stay."""
    prompts = _with_expected_answers(arena)
    results = list(_results(prompts, _checks_among(prompts)))
    for some in pieces(results, 900):
        rows = [ErasedAnswer(answer_id=each.answer, passed=each.passed) for each in some]
        ErasedAnswer.objects.bulk_create(rows, ignore_conflicts=True)


def _with_expected_answers(arena: Arena) -> QuerySet[Prompt]:
    return arena.prompts.in_use().exclude(expected="")


def _checks_among(prompts: QuerySet[Prompt]) -> dict[int, Prompt]:
    return {each.pk: each for each in prompts if is_check(each.expected)}


def _results(prompts: QuerySet[Prompt], tasks: dict[int, Prompt]) -> Iterator[_Result]:
    for answer in Answer.objects.filter(prompt__in=prompts, is_standing=True).iterator():
        if prompt := tasks.get(answer.prompt_id or 0):
            passed = is_right(prompt, answer)
            yield _Result(answer.pk, answer.contestant_id, prompt.pk, prompt.family, passed)


def _kept_results(arena: Arena) -> list[_Result]:
    if not arena.texts_erased_at:
        return []
    answers = Answer.objects.filter(contestant__arena=arena, erased__passed__isnull=False)
    rows = answers.values_list("pk", "contestant", "prompt", "prompt__family", "erased__passed")
    return list(map(_Result._make, rows))


def _pass_rate(contestant: Contestant, by_task: list[list[bool]]) -> PassRate:
    """Rewordings of one task count once between them."""
    return PassRate(
        id=contestant.pk,
        model=contestant.name,
        passed=sum(map(sum, by_task)),
        checked=sum(map(len, by_task)),
        rate=share(float(sum(map(np.mean, by_task))), len(by_task)),
    )
