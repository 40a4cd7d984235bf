import uuid
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Query, Router, Schema, Status
from pydantic import Field, PositiveInt

from arena.api.shapes import Cap, Input, Label, Page, Paging, Text, one_of, page
from arena.contests import contestants
from arena.contests.access import administered_arena
from arena.generation import backlog, connecting, pictures, runs
from arena.generation.providers.types import EFFORTS
from arena.groups.limited_jobs import report_for
from arena.jobs.models import Job
from arena.jobs.running import request_cancel, send
from arena.web import Request

router = Router(tags=["Jobs"])


class ContestantChange(Input):
    name: Label | None = None
    paused: bool | None = None
    takes_pictures: bool | None = None


class ContestantOut(Schema):
    id: int
    name: str
    paused: bool
    model_id: str
    system_prompt: str
    max_tokens: int
    temperature: float | None
    input_price: float | None
    output_price: float | None
    takes_pictures: bool
    effort: str
    extra_fields: dict[str, Any]
    body: str
    answer_path: str


class ContestantIn(Input):
    endpoint: Annotated[
        Label, Field(description="The name of an endpoint that a site admin added.")
    ]
    model_id: Annotated[Label, Field(description="Needed, except for an application.")] = ""
    name: Label = ""
    system_prompt: Text = ""
    max_tokens: int = 4096
    temperature: float | None = None
    input_price: Annotated[float | None, Field(description="Dollars per million tokens.")] = None
    output_price: float | None = None
    takes_pictures: Annotated[
        bool, Field(description="If not, it is left out of prompts with pictures.")
    ] = True
    effort: Annotated[Label, Field(description=f"Reasoning effort: {', '.join(EFFORTS)}.")] = ""
    extra_fields: Annotated[dict[str, Any], Field(description="Added to each request.")] = {}
    body: Annotated[
        Text, Field(description="For an application: the text of its JSON, with placeholders.")
    ] = ""
    answer_path: Annotated[
        Text, Field(description="For an application: the JMESPath to its answer.")
    ] = ""


class GenerationIn(Input):
    cap: Cap = None
    retry_failed: bool = False
    sample: Annotated[
        int | None, Field(ge=1, description="Only so many prompts, spread over the categories.")
    ] = None


class EstimateOut(Schema):
    answers: int
    likely_cost: float
    highest_cost: float
    unpriced: list[str]


class JobOut(Schema):
    id: uuid.UUID
    state: str = one_of(Job.State.values)
    is_finished: bool
    steps_done: int
    steps: int
    spent: float
    report: str

    @staticmethod
    def resolve_report(job: Job, context: dict[str, Any]) -> str:
        return report_for(context["request"].user, job)


def _job(request: Request, slug: str, job_id: uuid.UUID) -> Job:
    jobs = administered_arena(request.user, slug).jobs.exclude(kind=Job.Kind.LIVE)
    return get_object_or_404(jobs, pk=job_id)


@router.get("/arenas/{slug}/contestants", response=Page[ContestantOut], tags=["Contestants"])
def list_contestants(request: Request, slug: str, paging: Query[Paging]) -> Any:
    arena = administered_arena(request.user, slug)
    return page(arena.contestants.all(), paging, ContestantOut.from_orm)


@router.patch(
    "/arenas/{slug}/contestants/{contestant_id}", response=ContestantOut, tags=["Contestants"]
)
def change_contestant(
    request: Request, slug: str, contestant_id: int, body: ContestantChange
) -> Any:
    arena = administered_arena(request.user, slug)
    contestant = get_object_or_404(arena.contestants, pk=contestant_id)
    if body.name is not None:
        contestants.rename(contestant, body.name)
    if body.paused is not None:
        contestants.set_paused(contestant, body.paused)
    if body.takes_pictures is not None:
        pictures.set_takes_pictures(contestant, body.takes_pictures)
    return contestant


@router.post("/arenas/{slug}/contestants", response={201: ContestantOut}, tags=["Contestants"])
def connect_contestant(request: Request, slug: str, body: ContestantIn) -> Any:
    """A model whose answers you push needs no such step."""
    arena = administered_arena(request.user, slug)
    return Status(201, connecting.connect_by_name(arena, **body.model_dump()))


@router.get("/arenas/{slug}/generation", response=EstimateOut)
def estimate_generation(
    request: Request, slug: str, retry_failed: bool = False, sample: PositiveInt | None = None
) -> Any:
    arena = administered_arena(request.user, slug)
    found = backlog.estimate(arena, timezone.now() if retry_failed else None, sample)
    return {
        "answers": found.answers,
        "likely_cost": found.likely,
        "highest_cost": found.highest,
        "unpriced": found.unpriced,
    }


@router.post("/arenas/{slug}/generation", response={202: JobOut})
def start_generation(request: Request, slug: str, body: GenerationIn) -> Any:
    """Fetch every missing answer from the connected models."""
    arena = administered_arena(request.user, slug)
    send(job := runs.create_run(arena, **body.model_dump()))
    return Status(202, job)


@router.get("/arenas/{slug}/jobs/{uuid:job_id}", response=JobOut)
def get_job(request: Request, slug: str, job_id: uuid.UUID) -> Any:
    return _job(request, slug, job_id)


@router.post("/arenas/{slug}/jobs/{uuid:job_id}/cancel", response=JobOut)
def cancel_job(request: Request, slug: str, job_id: uuid.UUID) -> Any:
    request_cancel(job := _job(request, slug, job_id))
    return job
