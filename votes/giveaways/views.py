"""The admin's Giveaways page."""

from collections import defaultdict

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.contests.access import administered_arena, expose
from arena.contests.blinding import masker_for
from arena.contests.models import Answer, Arena
from arena.groups.limits import check_may_read, hidden_from
from arena.web import Request, errors_as_messages, page_of
from votes.giveaways import deciding, listing
from votes.giveaways.hidden_names import masking_summary

# Of the reported answers, and of those with a name. Deciding on one makes room for the next.
MOST_SHOWN = 20


def _start(request: Request) -> int:
    given = request.GET.get("start", "")
    return int(given) if given.isascii() and given.isdigit() and len(given) < 10 else 0


def _giveaways(arena: Arena, answer_ids: list[int]) -> list[listing.Giveaway]:
    masker = masker_for(arena)
    answers: QuerySet[Answer] = listing.answers_of(arena).filter(pk__in=answer_ids[:MOST_SHOWN])
    return [listing.as_giveaway(masker, answer) for answer in answers]


@require_safe
def giveaways(request: Request, slug: str) -> HttpResponse:
    arena = administered_arena(request.user, slug)
    notes: dict[int, list[str]] = defaultdict(list)
    hidden = hidden_from(request.user, arena)
    reports = hidden.left_out_of(listing.open_reports(arena), "answer__prompt")
    for answer_id, note in reports.values_list("answer", "note"):
        notes[answer_id].append(note)
    exposed = set(request.user.exposures.values_list("prompt", flat=True))
    reported = []
    for each in _giveaways(arena, list(notes)):
        # A voter's note may name the author.
        may_read = not arena.may_deal_to_me or each.answer.prompt_id in exposed
        own = sorted(notes[each.answer.pk])  # Their order would tell who came first.
        reported.append((each, len(own), [note for note in own if note], may_read))
    search = listing.search_for_names(arena, _start(request), hidden)
    named = [pk for pk in search.answer_ids if pk not in notes]
    context = {
        "arena": arena,
        "reported": reported,
        "reported_in_all": len(notes),
        "named": _giveaways(arena, named),
        "named_in_all": len(named),
        "search": search,
        "hidden": hidden,
        "page": page_of(
            request, hidden.left_out_of(listing.withheld(arena), "prompt").defer("turns")
        ),
    }
    return render(request, "giveaways/giveaways.html", context)


@require_POST
def decide(request: Request, slug: str, answer_id: int) -> HttpResponse:
    arena = administered_arena(request.user, slug)
    answer = get_object_or_404(listing.answers_of(arena), pk=answer_id)
    check_may_read(request.user, arena, answer.prompt)
    with errors_as_messages(request):
        if "withhold" in request.POST:
            deciding.decide(arena, answer, withhold=True)
            messages.success(request, "Withheld. The votes that it has already still count.")
        elif "keep" in request.POST:
            deciding.decide(arena, answer, withhold=False)
            messages.success(request, "That answer stays as it is.")
        else:
            _hide_name(request, arena, answer)
    return redirect(reverse("giveaways", args=[slug], query=request.GET))


def _hide_name(request: Request, arena: Arena, answer: Answer) -> None:
    """This admin has seen the name in each answer that it takes off the list."""
    start, hidden = _start(request), hidden_from(request.user, arena)
    listed = set(listing.search_for_names(arena, start, hidden).answer_ids)
    deciding.hide_name(arena, answer, request.POST.get("name", ""))
    mended = listed - set(listing.search_for_names(arena, start, hidden).answer_ids)
    seen = listing.answers_of(arena).filter(pk__in={answer.pk, *mended})
    expose(request.user, seen.values_list("prompt", flat=True))
    messages.success(request, "That name is now hidden in every answer.")


@require_safe
def hidden_names(request: Request, slug: str) -> HttpResponse:
    """What was masked, without saying whose answer it was in or quoting any of it."""
    arena = administered_arena(request.user, slug)
    hidden = hidden_from(request.user, arena)
    page = page_of(request, hidden.left_out_of(arena.prompts.in_use()).order_by("pk"), size=100)
    words, places = masking_summary(arena, list(page))
    context = {
        "arena": arena,
        "hidden": hidden,
        "page": page,
        "words": words.most_common(),
        "places": places.items(),
    }
    return render(request, "giveaways/hidden_names.html", context)
