"""Runs of battles on one long source, so that a voter reads it once.

A run gives its source several votes for one draw. Models may differ on long tasks, so the ratings
would lean if those got more than their share of any pair's votes. Runs therefore start less
often, and both their start and their length follow how far the pair is from that share.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from arena import sql
from votes.models import Battle

RUN_LENGTH = 4
# An answer that came back again and again would be told apart as the one to beat.
MOST_SHOWINGS = 2
# In votes. A larger lead or lag changes nothing more, and could overflow a weight.
LARGEST_LEAD = 10

_MINE = """
    FROM votes_battle battle JOIN contests_prompt prompt ON prompt.id = battle.prompt_id
    WHERE voter_id = %(voter)s AND battle.arena_id = %(arena)s
"""
_LATEST = f"""
    SELECT long_source, state, answer_a_id, answer_b_id {_MINE}
    AND decided_at IS NOT NULL ORDER BY decided_at DESC LIMIT {RUN_LENGTH}
"""
_ON_SOURCE = f"SELECT answer_a_id, answer_b_id {_MINE} AND long_source = %(source)s"


@dataclass(frozen=True)
class Run:
    """A voter's latest battles, which were all on one long source."""

    source: str
    showings: Counter[int]
    """By answer id."""
    is_over: bool


def latest_run(arena_id: int, voter_id: int) -> Run | None:
    """It is read from the battles, so that an undo and a second tab need nothing of their own."""
    latest = sql.rows(_LATEST, arena=arena_id, voter=voter_id)
    if not latest:
        return None
    source, state, _, _ = latest[0]
    if not source:
        return None
    voted = list(takewhile(lambda row: row[:2] == (source, Battle.State.VOTED), latest))
    showings = Counter(answer for *_, a, b in voted for answer in (a, b))
    is_over = state == Battle.State.SKIPPED or len(voted) == RUN_LENGTH
    return Run(source, showings, is_over)


def answers_seen(run: Run, arena_id: int, voter_id: int) -> set[int]:
    """On its source, in this run or an earlier one."""
    dealt = sql.rows(_ON_SOURCE, arena=arena_id, voter=voter_id, source=run.source)
    return {answer for sides in dealt for answer in sides}


class Shares:
    """How one pair's votes are spread between short prompts and those on long sources.

    A source with several questions makes longer runs than a source with one. So prompts are
    grouped by that number, up to the length of a run, and each group keeps to its own share.
    """

    def __init__(self, sources: Mapping[int, str], votes: Mapping[int, int]) -> None:
        """Both are by prompt id. `sources` has every prompt that the pair can be dealt on."""
        questions = Counter(source for source in sources.values() if source)
        self._group = {pk: min(questions[source], RUN_LENGTH) for pk, source in sources.items()}
        fair_votes = sum(votes.get(pk, 0) for pk in sources) / len(sources)
        self._lead = dict.fromkeys(self._group.values(), 0.0)
        for pk, group in self._group.items():
            self._lead[group] += votes.get(pk, 0) - fair_votes

    def weights_to_start(self, prompt_ids: Sequence[int]) -> list[float]:
        return [self._weight(self._group[pk]) for pk in prompt_ids]

    def _weight(self, group: int) -> float:
        """A short prompt has 1. A long one has as much once its group is a vote behind."""
        if not group:
            return 1
        lead = max(-LARGEST_LEAD, min(self._lead[group], LARGEST_LEAD))
        return float(RUN_LENGTH ** (-1 - lead))

    def has_room_for(self, prompt_id: int) -> bool:
        """A group may get ahead by the votes that one run can give this pair."""
        group = self._group[prompt_id]
        return self._lead[group] < group
