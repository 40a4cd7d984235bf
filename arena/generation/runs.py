"""The job that fills in missing answers. Run again after a crash, it fetches what is left."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts import audit
from arena.contests.models import Answer, Arena, Contestant, Prompt
from arena.errors import UserError
from arena.generation import backlog, kept_turns, pictures, planning, reliability, sampling
from arena.generation.calls import AnswerCall, measurements
from arena.generation.models import Failure
from arena.generation.paid_runs import PaidRun, Tally
from arena.jobs.models import Job
from arena.jobs.running import Run
from arena.jobs.taking_turns import in_the_way
from arena.wording import counted


def unfinished_run(arena: Arena) -> Job | None:
    return arena.jobs.filter(kind__in=Job.FETCHING_ANSWERS, state__in=Job.UNFINISHED).first()


def run_to_continue(arena: Arena, *, cap: float | None, sample: int | None) -> Job | None:
    """The unfinished run, if it is the one that is asked for. Its limits need no repeating."""
    job = unfinished_run(arena)
    if job and job.kind == Job.Kind.GENERATION and job.was_given(cap=cap, sample=sample):
        return job
    return None


@transaction.atomic
def create_run(
    arena: Arena, *, cap: float | None = None, retry_failed: bool = False, sample: int | None = None
) -> Job:
    """`sample` is the most prompts to fetch answers to."""
    arena.lock()  # or both halves of a double click would find no run
    if in_the_way(arena, Job.FETCHING_ANSWERS):
        raise UserError("Answers are being fetched already.")
    now = timezone.now()
    retry_before = now if retry_failed else None
    sampled = sampling.sample_calls(arena, sample, retry_before) if sample else []
    estimate = planning.estimate(sampled) if sample else backlog.estimate(arena, retry_before)
    if not estimate.answers:
        raise UserError("There is nothing to fetch.")
    estimate.check_cap(cap)
    title = f"Fetch {counted(estimate.answers, 'answer')}"
    arguments: dict[str, object] = {
        "cap": cap,
        "retry_failed": retry_failed,
        "answers": estimate.answers,
    }
    if sample:
        prompts = sorted({call.prompt.pk for call in sampled})
        title += f" to a sample of {counted(len(prompts), 'prompt')}"
        arguments |= {"sample": sample, "prompts": prompts}  # A resumed run keeps to these.
    job = arena.jobs.create(
        kind=Job.Kind.GENERATION, title=title, arguments=arguments, created_at=now
    )
    audit.note(arena, f"Began fetching {counted(estimate.answers, 'answer')}.", job=job)
    return job


def calls_left(job: Job) -> list[AnswerCall]:
    retry_before = job.created_at if job.arguments["retry_failed"] else None
    return planning.missing_calls(job.arena, retry_before, among=job.arguments.get("prompts"))


def run_generation(run: Run) -> str:
    calls = calls_left(run.job)
    generation = Generation(Tally(run), planned=run.job.arguments["answers"], left=len(calls))
    return generation.complete(calls)


class Generation(PaidRun[AnswerCall]):
    noun = "answer"

    def models(self) -> QuerySet[Contestant]:
        """Those that may be asked at this moment."""
        return planning.connected(self.job.arena)

    @cached_property
    def _still_in_use(self) -> tuple[QuerySet[Contestant], QuerySet[Prompt]]:
        """Requests wait while these are read, and building them takes longer than running them."""
        return self.models(), self.job.arena.prompts.in_use()

    def store(self, calls: list[AnswerCall]) -> None:
        _store_results(calls)
        reliability.note_reasoning(calls)
        reliability.note_cut_prompts(calls)

    def prompt_id_of(self, call: AnswerCall) -> int:
        return call.prompt.pk

    def note_takes_no_pictures(self, call: AnswerCall) -> None:
        pictures.set_takes_pictures(call.contestant, False)

    def keep_turns(self, call: AnswerCall) -> None:
        kept_turns.keep(call)
        reliability.note_reasoning([call])

    def no_longer_wanted(self, calls: list[AnswerCall]) -> Callable[[AnswerCall], bool]:
        models, all_in_use = self._still_in_use
        takes_pictures = dict(models.values_list("pk", "takes_pictures"))
        prompts = {call.prompt.pk for call in calls}
        in_use = planning.staying(all_in_use, self.job.arena).filter(pk__in=prompts)
        gone = prompts - set(in_use.values_list("pk", flat=True))

        def is_unwanted(call: AnswerCall) -> bool:
            if call.contestant.pk not in takes_pictures or call.prompt.pk in gone:
                return True
            # After a refusal, the requests under way are refused too. Hanging up would count
            # them as maybe billed.
            if not call.prompt.has_pictures or call.model.name in self.picture_refusals:
                return False
            return not takes_pictures[call.contestant.pk]

        return is_unwanted

    def _failed(self) -> QuerySet[Failure]:
        return reliability.failures_without_answer(self.job.arena).filter(
            contestant__in=self.models(),
            prompt__in=planning.prompts_to_answer(self.job.arena),
            failed_at__gte=self.job.created_at,
        )

    def fetched(self) -> int:
        return Answer.objects.filter(
            contestant__arena=self.job.arena,
            origin=Answer.Origin.FETCH,
            created_at__gte=self.job.created_at,
        ).count()

    def failures(self) -> list[str]:
        reasons = Counter(self._failed().values_list("contestant__name", "reason"))
        return [
            f"{name} failed on {counted(number, 'prompt')}: {reason}"
            for (name, reason), number in reasons.most_common(5)
        ]


def _store_results(calls: list[AnswerCall]) -> None:
    """In a few statements, since no request is sent meanwhile."""
    slots = {(call.contestant.pk, call.prompt.pk) for call in calls}
    models, prompts = zip(*slots, strict=True)
    earlier = Failure.objects.filter(contestant__in=set(models), prompt__in=set(prompts))
    rows = earlier.values_list("pk", "contestant", "prompt")
    if outdated := [row[0] for row in rows if row[1:] in slots]:
        Failure.objects.filter(pk__in=outdated).delete()
    failures, answers = [], []
    for call in calls:
        slot = {"contestant": call.contestant, "prompt": call.prompt}
        if call.error:
            failures.append(Failure(**slot, reason=str(call.error)))
            continue
        turns = [reply.text for reply in call.replies]
        if len(turns) > 1:
            kept_turns.forget(call)
        facts = measurements(call.model, call.replies)
        answers.append(Answer.measured(turns, origin=Answer.Origin.FETCH, **slot, **facts))
    Failure.objects.bulk_create(failures)
    Answer.objects.bulk_create(answers, ignore_conflicts=True)  # an import may have come first
