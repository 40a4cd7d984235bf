"""What checks by program say: an answer that passes beats one that fails."""

from arena.contests.models import Contestant
from arena.text.checks import is_check
from ratings.gate.answered import Answered
from ratings.gate.results import ByChecks, Loss
from ratings.judges.checks import is_right
from ratings.stats.gate import TIE

# Surer than one vote or verdict, and less sure than two.
FAILED_CHECK = Loss(1.2, "failed its check")


def by_checks(
    candidate: Contestant, baseline: Contestant, answered: Answered, threshold: float
) -> ByChecks:
    new, old = _results(candidate), _results(baseline)
    prompts = sorted(answered.by_both & new.keys() & old.keys())
    duel = answered.duel(prompts, [TIE + (new[pk] - old[pk]) / 2 for pk in prompts])
    return ByChecks(
        score=duel.score(),
        prompts=len(prompts),
        passed=sum(new[pk] for pk in prompts),
        passed_by_baseline=sum(old[pk] for pk in prompts),
        losses={pk: FAILED_CHECK for pk in prompts if old[pk] and not new[pk]},
        need="prompts",
        more_prompts=duel.more_prompts(threshold),
    )


def _results(model: Contestant) -> dict[int, bool]:
    """By the prompt's id."""
    prompts = model.arena.prompts.in_use().exclude(expected="")
    checks = {
        each.pk: each for each in prompts.only("arena", "expected") if is_check(each.expected)
    }
    results = {}
    for answer in model.answers.filter(prompt__in=prompts, is_standing=True).iterator():
        if prompt := checks.get(answer.prompt_id or 0):
            results[prompt.pk] = is_right(prompt, answer)
    return results
