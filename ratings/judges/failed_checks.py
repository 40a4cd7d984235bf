"""The pages behind a pass rate: the prompts that a model failed, and its answer to each."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from arena.contests.access import detail_arena
from arena.contests.models import Prompt
from arena.groups.limits import hidden_from
from arena.text.checks import is_check
from arena.web import Request
from ratings.findings.analysis import Context
from ratings.findings.named_answers import Pair, show_named
from ratings.findings.pages import show_findings
from ratings.findings.reading import Findings
from ratings.judges.checks import CHECKS, FAILURES, Checks, is_right


@require_safe
def failed_checks(request: Request, slug: str, contestant_id: int) -> HttpResponse:
    arena = detail_arena(request.user, slug)
    model = get_object_or_404(arena.contestants, pk=contestant_id)

    def show(findings: Findings) -> Context:
        rates = {each.id: each for each in (findings.get(CHECKS) or Checks()).models}
        failed = {each.contestant: each.prompts for each in findings.get(FAILURES) or []}
        hidden = hidden_from(request.user, arena)
        limited = hidden.prompt_ids()
        readable = [pk for pk in failed.get(model.pk, []) if pk not in limited]
        page = Paginator(readable, 50).get_page(request.GET.get("page"))
        prompts = arena.prompts.filter(pk__in=list(page)).order_by("pk")
        return {
            "model": model,
            "check": rates.get(model.pk),
            "page": page,
            "prompts": prompts,
            "hidden": hidden,
        }

    findings = Findings(arena, CHECKS, FAILURES)
    return show_findings(request, "judges/failed_checks.html", findings, show, needs_votes=False)


def checked_answer(request: Request, slug: str, contestant_id: int, prompt_id: int) -> HttpResponse:
    arena = detail_arena(request.user, slug)
    model = get_object_or_404(arena.contestants, pk=contestant_id)

    def named(prompt: Prompt, _: Pair) -> Context:
        answer = prompt.answers.filter(contestant=model, is_standing=True).first()
        if not answer:
            return {"is_named": True}
        return {
            "is_named": True,
            "exchanges": list(zip(prompt.turns, answer.visible_turns, strict=False)),
            "is_checked": bool(prompt.expected) and is_check(prompt.expected),
            "passed": is_right(prompt, answer),
        }

    template = "judges/checked_answer.html"
    return show_named(request, template, arena, (model, model), prompt_id, named)
