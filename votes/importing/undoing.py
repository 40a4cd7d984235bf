"""Taking an import back. Every step may be repeated after a crash."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, Literal

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import BaseModel

from arena.contests import labels
from arena.contests.attachments import storing
from arena.contests.models import Answer, Contestant, Prompt
from arena.errors import UserError
from arena.jobs.models import Job
from arena.jobs.running import Run
from arena.scores import score_sets
from arena.wording import counted
from votes.importing.attachments import DELETED_AT_ONCE, carried_by
from votes.importing.catalogue import answers_every_turn
from votes.importing.figures import FIGURES, given_by_no_other
from votes.importing.jobs import wait_for_turn
from votes.importing.logged_answers import take_mark_back
from votes.importing.pieces import pieces
from votes.importing.receipts import Ids, Receipt, Supplied
from votes.importing.undo_plans import (
    KINDS,
    REPORTED,
    Holdings,
    Plan,
    has_leftovers,
    in_words,
    numbers_of,
)
from votes.judges.models import JudgeVerdict
from votes.models import Battle, Tally, Vote
from votes.tallies import recount

ROWS_AT_ONCE = 900
Numbers = Mapping[str, int]
# The ids of a contestant and a prompt.
Slot = tuple[int, int | None]


@transaction.atomic
def create_undo(imported: Job, *, everything: bool = False) -> Job:
    """With `everything` it may follow an earlier undo, to remove what that one kept."""
    arena, arguments = imported.arena, {"import": str(imported.pk), "everything": everything}
    arena.lock()
    job = Job.objects.filter(pk=imported.pk, kind=Job.Kind.IMPORT)
    if not job.filter(state=Job.State.DONE).update(state=Job.State.UNDONE):
        undoing = arena.jobs.filter(state__in=Job.UNFINISHED, arguments__import=str(imported.pk))
        is_undone = job.filter(state=Job.State.UNDONE).exists() and not undoing.exists()
        if not (everything and is_undone and has_leftovers(imported)):
            raise UserError("That import has not finished, or was undone already.")
    # Votes that another import may have supplied too must count until the job has handed them over.
    if not Holdings(imported).repeats:
        imported.batches.update(is_published=False)
    arena.revise()
    return arena.jobs.create(
        kind=Job.Kind.UNDO, title=f"Undo {imported.title}", arguments=arguments
    )


class Account(BaseModel):
    """What an undo has done so far. It is saved with each write, so a crash loses none of it."""

    version: Literal[1] = 1
    removed: Counter[str] = Counter()
    handed_over: Counter[str] = Counter()
    taken_back: Counter[str] = Counter()
    # The digests of the files that prompts let go of, and how many nothing else used.
    loose_files: set[str] = set()
    deleted_files: int = 0


def run_undo(run: Run) -> str:
    wait_for_turn(run)
    return _Undo(run).carry_out()


class _Undo:
    def __init__(self, run: Run) -> None:
        self._run, self._arena = run, run.job.arena
        self._imported = Job.objects.get(pk=run.job.arguments["import"])
        self._holdings = Holdings(self._imported)
        self._account = Account.model_validate(run.job.result)

    def carry_out(self) -> str:
        self._hand_over()
        self._imported.batches.update(is_published=False)
        self._take_back_mark()
        self._remove()
        self._take_back()
        self._take_back_figures()
        self._delete_files()
        self._run.progress("Counting the votes that remain")
        recount(self._arena, self._arena.prompts.all())
        receipts = self._trimmed_receipts()
        with transaction.atomic():
            self._run.progress("Finishing")
            self._imported.batches.all().delete()
            for job, receipt in receipts.items():
                Job.objects.filter(pk=job.pk).update(result=receipt.model_dump(mode="json"))
            self._arena.revise()
            self._run.finish(Job.State.DONE, report := self._report())
        return report

    def _trimmed_receipts(self) -> dict[Job, Receipt]:
        """Those of undone imports, without the prompts that are gone.

        Once a backup is restored, new prompts may get their ids.
        """
        receipts = self._holdings.receipts
        receipts[self._imported].supplied = Supplied()
        prompts = set(self._arena.prompts.values_list("pk", flat=True))
        undone = {job: it for job, it in receipts.items() if job.state == Job.State.UNDONE}
        for receipt in undone.values():
            receipt.first_keys = Ids.of(prompts.intersection(receipt.first_keys.each()))
            receipt.first_texts = Ids.of(prompts.intersection(receipt.first_texts.each()))
        return undone

    def _in_pieces(
        self, ids: Collection[int], step: Callable[[list[int]], Numbers], account: Counter[str]
    ) -> None:
        for number, piece in enumerate(pieces(sorted(ids), ROWS_AT_ONCE)):
            with transaction.atomic():
                self._run.progress("Undoing", number * ROWS_AT_ONCE, len(ids))
                self._arena.lock()
                account.update(step(piece))
                self._save_account()

    def _save_account(self) -> None:
        Job.objects.filter(pk=self._run.job.pk).update(result=self._account.model_dump(mode="json"))

    def _hand_over(self) -> None:
        holdings, account = self._holdings, self._account.handed_over
        unclaimed = set(holdings.votes.values_list("pk", flat=True)) if holdings.repeats else set()
        for batch, ids in holdings.repeats.items():
            claimed = unclaimed.intersection(ids.each())
            self._in_pieces(claimed, partial(_move_votes, batch), account)
            unclaimed -= claimed
        for noun in KINDS:
            for heir, claimed in holdings.heirs(noun).items():
                self._in_pieces(claimed, partial(_move_rows, noun, heir), account)

    def _remove(self) -> None:
        account = self._account.removed
        self._in_pieces(self._holdings.votes.values_list("pk", flat=True), _remove_votes, account)
        plan = Plan(self._holdings, everything=self._run.job.arguments.get("everything", False))
        self._in_pieces(plan.later_votes, _remove_later_votes, account)
        self._in_pieces(plan.going["answer"], _remove_answers, account)
        self._in_pieces(plan.going["prompt"], self._remove_prompts, account)
        self._in_pieces(plan.going["model"], self._remove_models, account)
        for noun in REPORTED:
            self._in_pieces(plan.going[noun], partial(self._remove_reported, noun), account)

    def _remove_prompts(self, ids: list[int]) -> Numbers:
        answered = Exists(Answer.everything.filter(prompt=OuterRef("pk")))
        unused = Prompt.everything.filter(~_voted_on("prompt"), ~answered, pk__in=ids)
        self._account.loose_files |= carried_by(unused)
        return {"prompt": _delete(unused)}

    def _delete_files(self) -> None:
        for digests in pieces(sorted(self._account.loose_files), DELETED_AT_ONCE):
            with transaction.atomic():
                self._run.progress("Deleting files")
                self._arena.lock()
                self._account.deleted_files += storing.forget(self._arena.pk, digests)
                self._account.loose_files.difference_update(digests)
                self._save_account()

    def _remove_models(self, ids: list[int]) -> Numbers:
        this = OuterRef("pk")
        votes, battles = self._arena.votes.all(), self._arena.battles.all()
        unused = Contestant.everything.filter(
            ~Exists(votes.filter(Q(contestant_a=this) | Q(contestant_b=this))),
            ~Exists(battles.filter(Q(low=this) | Q(high=this))),
            ~Exists(Answer.everything.filter(contestant=this)),
            pk__in=ids,
        )
        return {"model": _delete(unused)}

    def _remove_reported(self, noun: str, ids: list[int]) -> Numbers:
        score_sets.revise(self._arena)
        return {noun: _delete(REPORTED[noun].filter(arena=self._arena, pk__in=ids))}

    def _take_back(self) -> None:
        """From the prompts that stay."""
        account = self._account.taken_back
        labelled = self._holdings.labels().values_list("prompt", flat=True)
        self._in_pieces(set(labelled), self._take_back_labels, account)
        self._in_pieces(self._given_by_no_other("texts"), self._take_back_texts, account)
        self._in_pieces(self._given_by_no_other("keys"), self._take_back_keys, account)

    def _take_back_figures(self) -> None:
        """From the answers that stay."""
        receipts = dict(self._holdings.receipts)
        mine = receipts.pop(self._imported)
        for name in mine.supplied.figures:
            ids = given_by_no_other(name, mine, list(receipts.values()))
            self._in_pieces(ids, partial(_clear_figure, name), self._account.taken_back)

    def _take_back_mark(self) -> None:
        """Of the model in use today."""
        receipts = dict(self._holdings.receipts)
        mine = receipts.pop(self._imported)
        with transaction.atomic():
            self._arena.lock()
            self._account.taken_back["mark"] += take_mark_back(mine, receipts.values())
            self._save_account()

    def _take_back_labels(self, ids: list[int]) -> Numbers:
        labels.record_present(ids)
        self._holdings.labels().filter(prompt__in=ids).delete()
        changed, still_limited = labels.settle(self._arena, ids)
        unchanged = len(ids) - len(changed | still_limited)
        return {"labels": len(changed), "limited": len(still_limited), "none": unchanged}

    def _given_by_no_other(self, part: str) -> set[int]:
        """The prompts whose text or prompt_id came by import, and now by this one alone."""
        receipts = self._holdings.receipts
        mine = receipts[self._imported]
        ids = {*getattr(mine.supplied, part).each(), *getattr(mine, f"first_{part}").each()}
        for supplied in self._holdings.others.values():
            ids.difference_update(getattr(supplied, part).each())
        imported: set[int] = set()
        for receipt in receipts.values():
            imported |= ids.intersection(getattr(receipt, f"first_{part}").each())
        prompts = self._not_merely_kept().exclude(status=Prompt.Status.ERASED)
        return imported.intersection(prompts.values_list("pk", flat=True))

    def _not_merely_kept(self) -> QuerySet[Prompt]:
        return self._arena.prompts.exclude(added_by__state=Job.State.UNDONE)

    def _take_back_texts(self, ids: list[int]) -> Numbers:
        answered = Exists(Answer.everything.filter(prompt=OuterRef("pk")))
        prompts = Prompt.everything.filter(~answered, pk__in=ids, edited_at=None)
        prompts = prompts.exclude(key="").exclude(fingerprint="")
        Tally.objects.filter(prompt__in=prompts).delete()
        self._account.loose_files |= carried_by(prompts)
        textless = Prompt()
        blank = {name: getattr(textless, name) for name in Prompt.TASK_FIELDS}
        return {"text": prompts.update(**blank)}

    def _take_back_keys(self, ids: list[int]) -> Numbers:
        prompts = Prompt.everything.filter(pk__in=ids).exclude(key="").exclude(fingerprint="")
        return {"prompt_id": prompts.update(key="")}

    def _report(self) -> str:
        account, sentences = self._account, []
        if removed := in_words(account.removed):
            sentences.append(f"Removed {removed}.")
        for part in ("labels", "text", "prompt_id"):
            if number := account.taken_back[part]:
                sentences.append(f"Took back the {part} that it gave {counted(number, 'prompt')}.")
        if number := sum(account.taken_back[name] for name in FIGURES):
            sentences.append(f"Took back {counted(number, 'figure')}, such as costs, from answers.")
        if account.taken_back["mark"]:
            sentences.append("No model is marked as in use today any more.")
        if number := account.deleted_files:
            sentences.append(f"Deleted {counted(number, 'file')} that nothing else uses.")
        return " ".join([*(sentences or ["Removed nothing."]), *self._what_stays()])

    def _what_stays(self) -> list[str]:
        account, sentences = self._account, []
        if number := account.taken_back["limited"]:
            sentences.append(
                f"Left the category of {counted(number, 'prompt')}, which is limited to a group."
            )
        if number := account.taken_back["none"]:
            sentences.append(
                f"Left the labels of {counted(number, 'prompt')}, "
                "which an edit or another import gave."
            )
        if shared := in_words(account.handed_over):
            sentences.append(f"Left {shared}, which another import also supplied.")
        if kept := in_words({noun: len(self._holdings.added(noun)) for noun in KINDS}):
            sentences.append(f"Kept {kept}, which later votes, answers or edits need.")
        return sentences


def _clear_figure(name: str, ids: list[int]) -> Numbers:
    answers = Answer.everything.filter(pk__in=ids).exclude(**{name: None})
    return {name: answers.update(**{name: None})}


def _move_votes(batch: int, ids: list[int]) -> Numbers:
    votes = Vote.objects.filter(pk__in=ids)
    votes.update(batch=batch)
    return numbers_of(votes)


def _move_rows(noun: str, heir: Job, ids: list[int]) -> Numbers:
    if noun == "prompt":
        labels.record_present(ids)  # while it is still known who gave them
    return {noun: KINDS[noun].filter(pk__in=ids).update(added_by=heir)}


def _remove_votes(ids: list[int]) -> Numbers:
    votes = Vote.objects.filter(pk__in=ids)
    numbers = numbers_of(votes)
    _delete(votes)
    return numbers


def _remove_later_votes(ids: list[int]) -> Numbers:
    JudgeVerdict.objects.filter(vote__in=ids).delete()
    return _remove_votes(ids)


def _voted_on(reference: str) -> Exists:
    """Asked again as rows are deleted, since staff go on voting."""
    return Exists(Vote.objects.filter(**{reference: OuterRef("pk")}))


def _remove_answers(ids: list[int]) -> Numbers:
    unused = Answer.everything.filter(~_voted_on("answer_a"), ~_voted_on("answer_b"), pk__in=ids)
    Battle.objects.filter(Q(answer_a__in=unused) | Q(answer_b__in=unused)).delete()
    vacated: set[Slot] = set(unused.filter(is_standing=True).values_list("contestant", "prompt"))
    removed = _delete(unused)
    _deal_other_answers(vacated)
    return {"answer": removed}


def _deal_other_answers(vacated: set[Slot]) -> None:
    """Another import's answer, which a merge or a vote's text put second, takes the place."""
    others = Answer.everything.filter(
        prompt__in={prompt for _, prompt in vacated}, added_by__state=Job.State.DONE
    ).exclude(prompt__status=Prompt.Status.LIVE)
    for answer in others.filter(is_standing=False).select_related("prompt").order_by("pk"):
        assert answer.prompt is not None
        slot = answer.contestant_id, answer.prompt_id
        if slot in vacated and answers_every_turn(answer.turns, answer.prompt.turns):
            Answer.everything.filter(pk=answer.pk).update(is_standing=True)
            vacated.remove(slot)


def _delete(rows: QuerySet[Any]) -> int:
    return rows.only("pk").delete()[1].get(rows.model._meta.label, 0)
