from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.contests.access import administered_arena
from arena.contests.hidden_names import masking_summary
from arena.groups.limits import hidden_from
from arena.web import Request, page_of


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
    return render(request, "contests/hidden_names.html", context)
