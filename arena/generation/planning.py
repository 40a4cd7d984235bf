"""Which answers are missing, and what fetching them would cost."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Avg, Count, Exists, OuterRef, Q, QuerySet

from arena.contests.models import SAW_ANY_PICTURES, Answer, Arena, Contestant, Prompt
from arena.errors import UserError
from arena.generation import costs, kept_turns, pictures
from arena.generation.calls import EMPTY_REASONS, AnswerCall
from arena.generation.model_settings import ModelSettings
from arena.generation.models import Failure
from arena.generation.reliability import failures_without_answer
from arena.jobs.models import Job
from arena.wording import counted, dollars, listed, price

UNCAPPED_APPLICATION = "No cap covers what an application spends."


def connected(arena: Arena) -> QuerySet[Contestant]:
    return arena.contestants.filter(paused=False).exclude(endpoint=None).select_related("endpoint")


def imports_being_undone(arena: Arena) -> list[UUID]:
    undos = arena.jobs.filter(kind=Job.Kind.UNDO, state__in=Job.UNFINISHED)
    return [UUID(arguments["import"]) for arguments in undos.values_list("arguments", flat=True)]


def prompts_to_answer(arena: Arena) -> QuerySet[Prompt]:
    return staying(arena.prompts.in_use(), arena)


def staying(prompts: QuerySet[Prompt], arena: Arena) -> QuerySet[Prompt]:
    """Without those of an import that is being undone."""
    undone = imports_being_undone(arena)
    return prompts.exclude(added_by__in=undone) if undone else prompts


def open_failures(arena: Arena) -> QuerySet[Failure]:
    """The failures that a retry would ask about again."""
    return failures_without_answer(arena).filter(
        contestant__paused=False, prompt__in=prompts_to_answer(arena)
    )


def out_of_tokens(arena: Arena) -> QuerySet[Contestant]:
    """The models whose token limit ran out before some answer began."""
    failures = failures_without_answer(arena).filter(reason=EMPTY_REASONS["cut_off"])
    return arena.contestants.filter(pk__in=failures.values("contestant")).order_by("name")


def unanswered(arena: Arena) -> dict[Contestant, int]:
    """How many prompts in use each model could answer and has not, for those that lack any."""
    prompts = prompts_to_answer(arena)
    answers = Answer.objects.filter(SAW_ANY_PICTURES, prompt__in=prompts, is_standing=True)
    answered = dict(answers.values_list("contestant").annotate(Count("pk")))
    left_out = pictures.prompts_left_out(arena)
    total, lacking = prompts.count(), {}
    for contestant in arena.contestants.filter(is_staff=False).order_by("name"):
        number = total - answered.get(contestant.pk, 0) - left_out.get(contestant, 0)
        if number > 0:
            lacking[contestant] = number
    return lacking


def settling(retry_before: datetime | None) -> tuple[QuerySet[Answer], QuerySet[Failure]]:
    """The answers and the failures, in any arena, that keep a model from being asked a prompt."""
    failures = Failure.objects.all()
    if retry_before:
        failures = failures.filter(failed_at__gte=retry_before)
    return Answer.objects.filter(is_standing=True), failures


def waiting_prompts(arena: Arena, retry_before: datetime | None = None) -> QuerySet[Prompt]:
    """Those that `missing_calls` has a call for."""
    models = connected(arena)
    for rows in settling(retry_before):
        pair = rows.filter(contestant=OuterRef("pk"), prompt=OuterRef(OuterRef("pk")))
        models = models.exclude(Exists(pair))
    # True is the greater, so this leaves out only a model without pictures from a prompt with them.
    able = models.filter(takes_pictures__gte=OuterRef("has_pictures"))
    return prompts_to_answer(arena).filter(Exists(able))


def missing_calls(
    arena: Arena,
    retry_before: datetime | None = None,
    of: QuerySet[Contestant] | None = None,
    among: Collection[int] | None = None,
) -> list[AnswerCall]:
    """Prompt by prompt, so that a run that stops early still leaves pairs to vote on.

    What has failed is left out, unless it failed before `retry_before`. The calls are `of` these
    connected models, or else of all that are not paused. `among` are ids of prompts to keep to.
    """
    prompts = prompts_to_answer(arena)
    answers, failures = settling(retry_before)
    is_wanted = Q(contestant__arena=arena)
    if among is not None:
        prompts, is_wanted = prompts.filter(pk__in=among), Q(prompt__in=among)
    settled = {
        pair
        for rows in (answers, failures)
        for pair in rows.filter(is_wanted).values_list("contestant", "prompt")
    }
    asked = connected(arena) if of is None else of
    models = {each: ModelSettings.of(each) for each in asked.order_by("pk")}
    calls = []
    for prompt in prompts.order_by("pk"):
        context = prompt.context
        calls += [
            AnswerCall(model=model, contestant=contestant, prompt=prompt, context=context)
            for contestant, model in models.items()
            if (contestant.pk, prompt.pk) not in settled
            and (contestant.takes_pictures or not prompt.has_pictures)
        ]
    kept_turns.restore(arena, calls)
    return calls


def refuse_cap_without_prices(unpriced: Sequence[str]) -> None:
    if unpriced:
        raise UserError(f"A cap needs prices. Set them for {listed(unpriced)}, or 0 if it is free.")


@dataclass(frozen=True)
class Share:
    """One model's part of an estimate."""

    model: ModelSettings
    pk: int
    """The contestant's or the judge's, for a link to its prices."""
    answers: int
    likely: float
    highest: float
    least_cap: float
    """The smallest cap under which one of these answers can be fetched."""


@dataclass(frozen=True)
class Estimate:
    shares: Sequence[Share]
    noun: str = "answer"

    @property
    def answers(self) -> int:
        return sum(share.answers for share in self.shares)

    @property
    def likely(self) -> float:
        return sum(share.likely for share in self.shares)

    @property
    def highest(self) -> float:
        return sum(share.highest for share in self.shares)

    @property
    def unpriced(self) -> list[str]:
        return [share.model.name for share in self.shares if not share.model.prices]

    @property
    def applications(self) -> list[str]:
        """They report no tokens, so what they spend can be neither priced nor capped."""
        return [share.model.name for share in self.shares if share.model.endpoint.is_application]

    def check_cap(self, cap: float | None) -> None:
        if cap is None:
            return
        refuse_cap_without_prices([name for name in self.unpriced if name not in self.applications])
        least = min((share.least_cap for share in self.shares if share.model.prices), default=0)
        if cap < least:
            raise UserError(
                f"That cap is too low to fetch anything: one {self.noun} can cost {price(least)}. "
                "Raise it, or lower the token limits."
            )

    def __str__(self) -> str:
        sentences = [f"{counted(self.answers, self.noun)} to fetch."]
        if len(self.unpriced) == len(self.shares):
            why = "" if len(self.applications) == len(self.shares) else ", since no prices are set"
            sentences.append(f"The cost is unknown{why}.")
        else:
            likely, highest = dollars(self.likely), dollars(self.highest)
            sentences.append(f"Likely cost: {likely}. At most: {highest}.")
            if self.unpriced:
                sentences.append(f"That leaves out {listed(self.unpriced)}, with no price.")
        if self.applications:
            sentences.append(UNCAPPED_APPLICATION)
        return " ".join(sentences)


def usual_output_tokens(contestants: Iterable[Contestant]) -> dict[int, float | None]:
    """By id, for those that have prices. It makes no difference to the others."""
    priced = [each for each in contestants if each.input_price is not None]
    answers = Answer.objects.filter(contestant__in=priced)
    return dict(answers.values_list("contestant").annotate(Avg("output_tokens")))


def estimate(calls: Sequence[AnswerCall]) -> Estimate:
    by_contestant = defaultdict(list)
    for call in calls:
        by_contestant[call.contestant].append(call)
    usual, shares = usual_output_tokens(by_contestant), []
    for contestant, its_calls in by_contestant.items():
        model, tokens = ModelSettings.of(contestant), usual.get(contestant.pk)
        likely, highest = 0.0, []
        for call in its_calls:
            so_far, left = call.progress()
            likely += costs.likely_cost(model, left, tokens, so_far, call.context)
            highest.append(sum(call.highest_costs()))
        shares.append(Share(model, contestant.pk, len(highest), likely, sum(highest), min(highest)))
    return Estimate(shares)
