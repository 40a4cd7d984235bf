from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from arena.contests.access import administered_arena
from arena.contests.contestants import version_warnings
from arena.contests.models import Arena
from arena.generation import backlog, pictures, planning, runs, sampling
from arena.generation.forms import FetchForm
from arena.generation.models import CallRecord
from arena.generation.reliability import cut_prompt_warnings
from arena.groups.limits import hidden_from
from arena.jobs.models import Job
from arena.jobs.running import send
from arena.web import Request, errors_on_form, page_of, submitted


def answers(request: Request, slug: str) -> HttpResponse:
    arena = administered_arena(request.user, slug)
    form = FetchForm(submitted(request))
    if form.is_valid():
        with errors_on_form(form):
            cap = form.cleaned_data["cap"]
            sample = sampling.OFFERED_PROMPTS if "sample" in request.POST else None
            send(
                runs.create_run(arena, cap=cap, retry_failed="retry" in request.POST, sample=sample)
            )
            return redirect("answers", slug)
    failures = planning.open_failures(arena).select_related("contestant", "prompt")
    hidden = hidden_from(request.user, arena)
    readable_failures = hidden.left_out_of(failures, "prompt")
    in_live = CallRecord.objects.filter(contestant__arena=arena).exclude(last_live_error="")
    # Read once: only a run that the page shows as unfinished makes it reload at the end.
    jobs = list(arena.jobs.filter(kind__in=Job.FETCHING_ANSWERS)[:5])
    spending = arena.jobs.aggregate(total=Sum("spent"), allowed_for=Sum("unconfirmed"))
    running = any(not job.is_finished for job in jobs)
    context = {
        "arena": arena,
        "form": form,
        "has_models": planning.connected(arena).exists(),
        "has_prompts": arena.prompts.in_use().exists(),
        "running": running,
        **({} if running else _on_offer(arena, has_failures=failures.exists())),
        "without_pictures": (left_out := pictures.prompts_left_out(arena)),
        "some_could_take_pictures": any(not model.body for model in left_out),
        "out_of_tokens": planning.out_of_tokens(arena),
        "page": page_of(request, readable_failures.order_by("contestant__name", "prompt")),
        "limited_failures": failures.count() - readable_failures.count() if hidden else 0,
        "jobs": jobs,
        "spending": spending,
        "live_errors": in_live.select_related("contestant"),
        "warnings": [*version_warnings(arena), *cut_prompt_warnings(arena)],
    }
    return render(request, "generation/answers.html", context)


def _on_offer(arena: Arena, *, has_failures: bool) -> dict[str, object]:
    to_fetch = backlog.estimate(arena)
    with_retries = backlog.estimate(arena, timezone.now()) if has_failures else to_fetch
    return {
        "estimate": to_fetch if to_fetch.answers else with_retries,
        "has_new": bool(to_fetch.answers),
        "with_retries": with_retries,
        "unanswered": {} if with_retries.answers else planning.unanswered(arena),
        "sample": _sample_on_offer(arena) if to_fetch.answers else {},
    }


def _sample_on_offer(arena: Arena) -> dict[str, object]:
    if not sampling.is_worth_offering(arena):
        return {}
    calls = sampling.sample_calls(arena, sampling.OFFERED_PROMPTS)
    return {
        "prompts": sampling.OFFERED_PROMPTS,
        "categories": len({call.prompt.category for call in calls}),
        "estimate": planning.estimate(calls),
    }
