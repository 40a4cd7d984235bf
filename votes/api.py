import uuid
from datetime import datetime
from typing import Annotated, Any, Self

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import Field, model_validator

from arena.api.shapes import Input, Label, LimitedPage, Paging, Text, Turns, page, page_in_order
from arena.contests.access import administered_arena, expose_all, voting_arena
from arena.contests.api import ContextOut, context_out
from arena.contests.exporting import exported_id, standing_answers
from arena.contests.models import Answer, Arena
from arena.errors import UserError
from arena.files.choices import Choices
from arena.files.limits import MAX_ROWS
from arena.files.writing import json_lines
from arena.generation.api import JobOut
from arena.groups.limits import hidden_from
from arena.jobs.running import send
from arena.web import Request
from arena.wording import counted, listed
from votes import casting, dealing
from votes.ballots import Ballot, store_if_waiting
from votes.blindness import BlindBattle, blind
from votes.exporting import VoteRows, exported_votes
from votes.fields import declining
from votes.importing.jobs import create_import
from votes.importing.options import Options
from votes.models import Battle, Vote
from votes.privacy.holding_back import check_may_list

router = Router(tags=["Battles and votes"])

PUSHED = "Answers from the API"

Unblind = Annotated[
    bool, Field(description="Until the arena closes, say that you give up voting on these prompts.")
]


class AnswerOut(Schema):
    prompt_id: str
    model: str
    answer: list[str]
    latency_ms: float | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    finish_reason: str
    version: str
    answered_at: datetime


class AnswerIn(Input):
    model: Label
    answer: Turns
    prompt_id: Label | None = None
    prompt: Turns | None = None
    latency_ms: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    finish_reason: Label | None = None
    version: Label | None = None

    @model_validator(mode="after")
    def _has_a_prompt(self) -> Self:
        if not (self.prompt_id or self.prompt):
            raise ValueError("Give a prompt_id or a prompt.")
        return self


class AnswersIn(Input):
    answers: Annotated[list[AnswerIn], Field(min_length=1, fail_fast=True)]
    sample: int | None = Field(
        None, ge=1, le=MAX_ROWS, description="Import the answers to only this many prompts."
    )
    redact: bool = Field(
        False,
        description="Replace e-mail addresses, phone numbers, IBANs and card numbers with "
        "placeholders. Names and street addresses are not found.",
    )


class TurnOut(Schema):
    prompt: str
    a: str
    b: str


class BattleOut(ContextOut):
    id: uuid.UUID
    turns: list[TurnOut]
    category: str


class NextBattleOut(Schema):
    battle: BattleOut | None = Field(description="Null once there is no pair left for you.")
    reasons: list[str] = Field(description="Those that a vote may give.")


class VoteIn(Input):
    choice: Vote.Outcome
    comment: Annotated[Text, Field(max_length=casting.MAX_COMMENT_CHARS)] = ""
    reasons: list[Text] = Field(
        [], fail_fast=True, description="Said of the answer that lost, or else of both."
    )


class VoteOut(Schema):
    model_a: str
    model_b: str
    outcome: Vote.Outcome
    count: int
    prompt_id: str
    voter: str = Field(description="A pseudonym. An anonymous arena gives none, and no time.")
    llm_judge: str
    time: datetime | None
    comment: str
    reasons: list[str]
    automatic_tie: bool = Field(description="The texts were the same, so the voter was not asked.")


def _battle(request: Request, slug: str, battle_id: uuid.UUID) -> Battle:
    arena = voting_arena(request.user, slug)
    return get_object_or_404(arena.battles, pk=battle_id, voter=request.user)


def unblinded_arena(request: Request, slug: str, unblind: bool) -> Arena:
    arena = administered_arena(request.user, slug)
    if arena.may_deal_to_me and not unblind:
        raise PermissionDenied(
            "This shows who wrote what. Add unblind=true to give up voting on these prompts."
        )
    expose_all(request.user, arena)
    return arena


@router.get("/arenas/{slug}/answers", response=LimitedPage[AnswerOut], tags=["Answers"])
def list_answers(
    request: Request, slug: str, paging: Query[Paging], unblind: Unblind = False
) -> Any:
    def shown(answer: Answer) -> dict[str, Any]:
        assert answer.prompt is not None  # a standing answer always has one
        return vars(answer) | {
            "prompt_id": exported_id(answer.prompt.pk, answer.prompt.key),
            "model": answer.contestant.name,
            "answer": answer.turns,
            "answered_at": answer.created_at,
        }

    arena = unblinded_arena(request, slug, unblind)
    hidden = hidden_from(request.user, arena)
    found = page(hidden.left_out_of(standing_answers(arena), "prompt"), paging, shown)
    return found | {"limited_prompts": hidden.count()}


@router.post("/arenas/{slug}/answers", response={202: JobOut}, tags=["Answers"])
def push_answers(request: Request, slug: str, body: AnswersIn) -> Any:
    """Import answers, each with a `prompt_id` or a `prompt`. New models and prompts are created.

    Where several prompts ask one question, each with its own context, give the `prompt_id`.

    It is all or nothing, and the same answers twice add nothing. The job's report says which.
    """
    arena = administered_arena(request.user, slug)
    lines = json_lines(each.model_dump(exclude_none=True) for each in body.answers)
    # Mapped, since the reader would take a prompt such as "1984" for an id.
    mapping = {"prompt": "prompt"} if any(each.prompt for each in body.answers) else {}
    files = [(PUSHED, "".join(lines).encode())]
    models = sorted({each.model for each in body.answers})
    contents = f"{counted(len(body.answers), 'answer')} by {listed(models)}"
    choices, options = {PUSHED: Choices(mapping)}, Options(sample=body.sample, redact=body.redact)
    send(
        job := create_import(
            arena, files, choices=choices, options=options, contents=contents, by=request.user
        )
    )
    return Status(202, job)


@router.post("/arenas/{slug}/battles", response=NextBattleOut)
def next_battle(request: Request, slug: str) -> Any:
    """The same battle comes back until you vote on it or skip it."""
    arena = voting_arena(request.user, slug)
    if not arena.is_open:
        raise UserError("This arena is not open for voting.")
    battle = dealing.next_battle(arena, request.user)
    return {"battle": battle and _shown(blind(battle)), "reasons": arena.reasons}


def _shown(battle: BlindBattle) -> dict[str, Any]:
    return {"id": battle.id, "turns": battle.turns, "category": battle.category} | context_out(
        battle.context, battle.note
    )


@router.post("/arenas/{slug}/battles/{uuid:battle_id}/vote", response={204: None})
def vote(request: Request, slug: str, battle_id: uuid.UUID, body: VoteIn) -> Any:
    """It is safe to send again."""
    battle = _battle(request, slug, battle_id)
    if not set(body.reasons) <= set(battle.arena.reasons):
        raise UserError("Give only reasons that came with the battle.")
    ballot = Ballot(body.choice, body.comment, reasons=tuple(body.reasons))
    if not store_if_waiting(battle.arena, request.user, battle.pk, ballot):
        casting.cast(battle, ballot)
    return Status(204, None)


@router.post("/arenas/{slug}/battles/{uuid:battle_id}/skip", response={204: None})
def skip(request: Request, slug: str, battle_id: uuid.UUID) -> Any:
    casting.skip(_battle(request, slug, battle_id))
    return Status(204, None)


@router.post("/arenas/{slug}/battles/{uuid:battle_id}/not-my-field", response={204: None})
def not_my_field(request: Request, slug: str, battle_id: uuid.UUID) -> Any:
    """Skip the battle, and get no more of its category, if it has one. Undo takes that back."""
    declining.decline(_battle(request, slug, battle_id))
    return Status(204, None)


@router.post("/arenas/{slug}/battles/{uuid:battle_id}/undo", response={204: None})
def undo(request: Request, slug: str, battle_id: uuid.UUID) -> Any:
    casting.undo(_battle(request, slug, battle_id))
    return Status(204, None)


@router.get("/arenas/{slug}/votes", response=LimitedPage[VoteOut])
def list_votes(request: Request, slug: str, paging: Query[Paging], unblind: Unblind = False) -> Any:
    check_may_list(administered_arena(request.user, slug))
    arena = unblinded_arena(request, slug, unblind)
    hidden = hidden_from(request.user, arena)
    paged = page_in_order if arena.is_anonymous else page
    found = paged(exported_votes(arena), paging, lambda vote: vote)
    items = [
        row._asdict() | {"reasons": row.voter_reasons, "automatic_tie": row.is_automatic_tie}
        for row in VoteRows(arena, hidden=hidden).of(found["items"])
    ]
    return found | {"items": items, "limited_prompts": hidden.count()}
