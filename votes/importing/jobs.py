"""The import job. What it writes stays hidden until its last transaction shows it all."""

import time
import zlib
from collections.abc import Mapping, Sequence
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts import audit
from arena.accounts.models import User
from arena.contests.lifecycle import refuse_if_texts_erased
from arena.contests.models import Answer, Arena, Contestant, GivenLabel, Prompt
from arena.files.cells.texts import storable
from arena.files.choices import Choices
from arena.files.errors import FileError
from arena.files.reading import Reading
from arena.files.rows import Kind
from arena.jobs.models import Job
from arena.jobs.running import Run, run_job
from arena.operations.disk import NoRoom, check_room
from arena.scores import importing as importing_scores
from arena.wording import listed
from votes import exclusions
from votes.importing import batches, reports
from votes.importing.attachments import forget_staged
from votes.importing.catalogue import Catalogue
from votes.importing.logged_answers import mark_in_use
from votes.importing.mentions import gather, in_order
from votes.importing.options import NO_OPTIONS, Options, options_of
from votes.importing.pieces import delete_in_pieces, slices
from votes.importing.preparing import prepared
from votes.importing.receipts import Ids, Supplied, receipt_of
from votes.importing.repeats import Repeats
from votes.importing.spellings import as_the_arena_spells
from votes.importing.unredacted import refusal_of_unredacted
from votes.importing.uploads import erase_uploads, hold_in_memory, read_uploads
from votes.models import Batch, Upload, Vote
from votes.tallies import recount


def create_import(
    arena: Arena,
    files: Sequence[tuple[str, bytes]],
    *,
    kind: Job.Kind = Job.Kind.IMPORT,
    choices: Mapping[str, Choices] | None = None,
    options: Options = NO_OPTIONS,
    contents: str = "",
    in_memory: bool = False,
    by: User | None = None,
) -> Job:
    """`choices` are by the name of the file. `contents` stands for the names in the log.

    Files that stay `in_memory` are never stored, so only this process can run the job.
    """
    title = options.storable(listed([storable(name) for name, _ in files]))
    job = Job(arena=arena, kind=kind, title=title, arguments=options.model_dump(), uploaded_by=by)
    uploads = []
    for name, data in files:
        said = (choices or {}).get(storable(name), Choices())
        how = {"mapping": said.mapping, "encoding": said.encoding, "winners": said.winners}
        compressed = zlib.compress(data, level=1)
        uploads.append(Upload(job=job, name=storable(name), compressed=compressed, **how))
    if in_memory:
        hold_in_memory(job, uploads)
    else:
        check_room(sum(len(upload.compressed) for upload in uploads))
    with transaction.atomic():
        arena.lock()
        refuse_if_texts_erased(arena)
        job.created_at = job.sent_at = timezone.now()
        job.save()
        if kind == Job.Kind.IMPORT:
            audit.note(arena, f"Began importing {options.storable(contents) or title}.", job=job)
        for upload in () if in_memory else uploads:
            upload.save()
    return job


def wait_for_turn(run: Run) -> None:
    """An arena's imports run in order, since none can see what another has staged.

    An erasure takes its turn among them, so that none stores a text behind its back.
    """
    kinds = [Job.Kind.IMPORT, Job.Kind.UNDO, Job.Kind.ERASURE]
    if run.job.kind == Job.Kind.UNDO:
        kinds += Job.ASKING_MODELS  # A run may be storing what it paid for on the import's rows.
    earlier = run.job.arena.jobs.filter(
        kind__in=kinds,
        state__in=Job.UNFINISHED,
        created_at__lt=run.job.created_at,
    )
    while job := earlier.last():
        run.progress(f"Waiting for {job.title}")
        run_job(job.pk)  # returns at once unless its worker has died
        time.sleep(0.2)


def run_import(run: Run) -> str:
    wait_for_turn(run)
    _discard_staged(run.job)  # left by a worker that was killed
    options = options_of(run.job)
    try:
        return _import(run, *_read(run, options))
    except (Exception, KeyboardInterrupt) as error:
        if run.is_mine_to_end(error):
            _discard_staged(run.job)
            erase_uploads(run.job)
        if isinstance(error, FileError | NoRoom):
            raise FileError(f"{options.storable(str(error))}\nNothing was imported.") from error
        raise


def given_up() -> QuerySet[Job]:
    """Imports that failed because their workers kept dying, and are not cleared up yet."""
    failed = Job.objects.filter(kind=Job.Kind.IMPORT, state=Job.State.FAILED)
    return failed.filter(pk__in=Upload.objects.values("job"))


def clear_up_given_up() -> None:
    for job in given_up():
        _discard_staged(job)
        erase_uploads(job)


def _read(run: Run, options: Options) -> tuple[list[Reading], list[str]]:
    """Prompts come first, then answers and votes. With them come remarks for the report."""
    found = prepared(read_uploads(run, options), options)
    if refusal := refusal_of_unredacted(run.job.arena, found.before_redaction):
        raise FileError(refusal)
    readings = as_the_arena_spells(run.job.arena, in_order(found.readings))
    return readings, list(reports.about_options(found, options))


def _discard_staged(job: Job) -> None:
    delete_in_pieces(Vote.objects.filter(batch__job=job))
    job.batches.all().delete()
    delete_in_pieces(GivenLabel.objects.filter(job=job))
    for model in (Answer, Prompt, Contestant):
        delete_in_pieces(model.everything.filter(added_by=job))
    forget_staged(job)


def _import(run: Run, readings: list[Reading], last_remarks: list[str]) -> str:
    arena = run.job.arena
    run.progress("Matching prompts, models and answers")
    catalogue = Catalogue(run, gather(readings))
    catalogue.stage()
    votes = _StagedVotes(run, catalogue)
    for reading in readings:
        if reading.votes:
            votes.stage(reading)
    receipt, remarks = catalogue.receipt(), [*votes.remarks, *reports.remarks(catalogue)]
    receipt.supplied.repeats = votes.repeats
    figures = [each for each in readings if each.figures]
    with transaction.atomic():
        run.progress("Finishing")
        arena.revise()
        for exclusion in arena.exclusions.exclude(voter_label=""):
            exclusions.apply(exclusion)
        for batch in votes.batches:
            batches.publish(batch)
        lines = _store_figures(run.job, figures, receipt.supplied) if figures else []
        lines.extend(reports.additions(catalogue, votes.by_people, votes.by_judges))
        if marked := mark_in_use(arena, catalogue, receipt):
            lines.append(f"Marked “{marked}” as the model in use today.")
        lines = lines or [reports.about_nothing_new(catalogue)]
        lines += [*reports.about_other_figures(catalogue), *remarks, *last_remarks]
        report = "\n".join(lines)
        erase_uploads(run.job)
        run.finish(Job.State.DONE, report, result=receipt.model_dump(mode="json"))
        catalogue.prompts.update_known()
        catalogue.files.keep()
        catalogue.figures.store()
    if votes.by_people:
        voted_on = Vote.objects.filter(batch__in=votes.batches).values("prompt")
        recount(arena, arena.prompts.filter(pk__in=voted_on))
    for tasks in slices(catalogue.prompts.given_texts, 900):  # their votes now steer dealing
        recount(arena, arena.prompts.filter(pk__in=[task.pk for task in tasks]))
    return report


def _store_figures(job: Job, readings: list[Reading], supplied: Supplied) -> list[str]:
    """Scores, perplexity and training compute. It returns lines for the report."""
    lines = importing_scores.store(job, readings)
    stored_ids = partial(importing_scores.stored_ids, job.arena, readings)
    supplied.scores = Ids.of(stored_ids(Kind.SCORES))
    supplied.perplexity_figures = Ids.of(stored_ids(Kind.PERPLEXITY))
    supplied.compute_figures = Ids.of(stored_ids(Kind.COMPUTE))
    return lines


class _StagedVotes:
    """A batch for each file, with the votes that the arena lacks."""

    def __init__(self, run: Run, catalogue: Catalogue) -> None:
        self._run, self._catalogue = run, catalogue
        self._known = Repeats(run.job, catalogue)
        self.batches: list[Batch] = []
        self.repeats: dict[int, Ids] = {}
        self.remarks: list[str] = []
        self.by_people = self.by_judges = 0

    def stage(self, reading: Reading) -> None:
        if earlier := batches.same_file(self._run.job, reading.digest):
            batch = batches.stage_copy(self._run.job, reading.name, earlier)
            repeated = self._in_file(earlier)
            self.remarks.append(reports.about_copy(reading.name))
        else:
            self._run.progress(f"Comparing the votes of {reading.name}")
            found = self._known.sort(reading.votes)
            self._catalogue.check_pairs(found.new)
            batch = batches.stage(self._run, reading, found.new, self._catalogue)
            repeated = found.repeated
            self.remarks += reports.about_repeats(reading.name, found)
            self.by_judges += sum(row.count for row in found.new if row.llm_judge)
            self.by_people += sum(row.count for row in found.new if not row.llm_judge)
        self.batches.append(batch)
        self.repeats[batch.pk] = Ids.of(repeated)

    def _in_file(self, batch: Batch) -> list[int]:
        repeats = receipt_of(batch.job).supplied.repeats | self.repeats
        return [*batch.votes.values_list("pk", flat=True), *repeats.get(batch.pk, Ids()).each()]
