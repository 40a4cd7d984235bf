from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.contests.access import administered_arena, detail_arena
from arena.scores import score_sets
from arena.web import Request, errors_as_messages
from arena.wording import counted
from ratings.benchmarks import linking, sentences
from ratings.benchmarks.fitting import SCALES
from ratings.benchmarks.stored import Results, stored_results
from ratings.findings.analysis import Context
from ratings.models import Refresh
from ratings.refit.refreshing import refresh_error

Show = Callable[[Results, QueryDict], Context]


def page(template: str, show: Show) -> Callable[[Request, str], HttpResponse]:
    """The view for one of the modules in `pages`."""

    @require_safe
    def view(request: Request, slug: str) -> HttpResponse:
        arena = detail_arena(request.user, slug)
        # Read first: if a fit ends meanwhile, the page looks behind and asks again.
        is_behind = SCALES.is_behind(arena)
        everything = stored_results(arena)
        context: Context = {
            "arena": arena,
            "is_behind": is_behind or (not everything and SCALES.is_behind(arena)),
            "problem": refresh_error(arena, Refresh.Kind.SCORES),
            "protocols": [each.protocol for each in everything],
        }
        if everything:
            wanted = request.GET.get("protocol")
            chosen = next((each for each in everything if each.protocol == wanted), everything[0])
            context |= {"result": chosen, "scale": chosen.scale}
            context |= show(Results(arena, everything, chosen), request.GET)
        return render(request, template, context)

    return view


@require_safe
def method(request: Request, slug: str) -> HttpResponse:
    context = {"arena": detail_arena(request.user, slug), "false_alarms": sentences.false_alarms()}
    return render(request, "benchmarks/method.html", context)


@require_POST
def anchor(request: Request, slug: str) -> HttpResponse:
    arena = administered_arena(request.user, slug)
    with errors_as_messages(request):
        score_sets.set_anchor(arena, request.POST.get("anchor", ""), request.GET.get("protocol"))
    query = {"protocol": request.GET["protocol"]} if "protocol" in request.GET else None
    return redirect(reverse("benchmark_curves", args=[slug], query=query))


def links(request: Request, slug: str) -> HttpResponse:
    arena = administered_arena(request.user, slug)
    models = linking.scored_models(arena)
    if request.method == "POST":
        chosen = {
            contestant: model
            for contestant in arena.contestants.all()
            if (model := _chosen_model(request.POST, str(contestant.pk))) in models
        }
        for contestant, model in chosen.items():
            linking.link(contestant, model)
        if chosen:
            messages.success(request, f"Linked {counted(len(chosen), 'model')}.")
        else:
            messages.warning(request, "Nothing was linked. Choose a model first.")
        return redirect("benchmark_links", slug)
    proposals = linking.proposals(arena, models)
    context = {
        "arena": arena,
        "models": models,
        "unlinked": [each.contestant for each in proposals],
        "proposals": [each for each in proposals if each.models],
        "links": linking.links(arena),
    }
    return render(request, "benchmarks/links.html", context)


def _chosen_model(posted: QueryDict, contestant_id: str) -> str:
    """From the form of suggestions, or from the one that links by hand."""
    field = "model" if posted.get("contestant") == contestant_id else f"model-{contestant_id}"
    return posted.get(field, "")


@require_POST
def unlink(request: Request, slug: str, contestant_id: int) -> HttpResponse:
    arena = administered_arena(request.user, slug)
    linking.unlink(get_object_or_404(arena.contestants, pk=contestant_id))
    return redirect("benchmark_links", slug)
