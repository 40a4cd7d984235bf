"""Examples to a training, a validation and a test set.

The file's own split holds, except that nothing is trained on or chosen by if it repeats a prompt of
a later set. A set that the file does not name is taken from the training examples, a whole group at
a time: examples are in one group if they share a family or their prompt's `wording`. The order of
the rows plays no part.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import scipy

from arena.errors import UserError
from arena.files.examples import Example, Split
from arena.tuning.conversations import Files, Lesson, digest, lesson, wording
from arena.wording import counted

HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 1000
# Fewer test groups give no interval.
FEWEST_GROUPS = {Split.TRAIN: 1, Split.VALIDATION: 1, Split.TEST: 2}


class _Member(NamedTuple):
    wording: str
    lesson: Lesson
    family: str
    split: Split


Group = list[_Member]


@dataclass(frozen=True)
class Sets:
    train: list[Lesson]
    validation: list[Lesson]
    test: list[Lesson]
    # For each test example, the number of its group.
    test_groups: list[int]
    notes: list[str]

    @property
    def digest(self) -> str:
        return digest([self.train, self.validation, self.test, self.test_groups])

    def __str__(self) -> str:
        return (
            f"{len(self.train):,} training, {len(self.validation):,} validation and "
            f"{counted(len(self.test), 'test example')}"
        )


def split_examples(examples: Sequence[Example], files: Files) -> Sets:
    lessons = [lesson(example, files) for example in examples]
    members = sorted(
        _Member(wording(each.conversation), each, example.family.casefold(), example.split)
        for each, example in zip(lessons, examples, strict=True)
    )
    kept = _without_repeats_of_later_sets(members)
    groups = {split: _groups([it for it in kept if it.split is split]) for split in Split}
    wanted = min(round(HELD_OUT_SHARE * len(kept)), MOST_HELD_OUT)
    for split in (Split.TEST, Split.VALIDATION):
        if not groups[split]:
            groups[split], groups[Split.TRAIN] = _hold_out(groups[Split.TRAIN], wanted, split)
    for split, fewest in FEWEST_GROUPS.items():
        if len(groups[split]) < fewest:
            raise UserError(
                f"Too few examples are left for the {split} set, since duplicates and families "
                "stay together. Add examples with other prompts, or change the split column."
            )
    train, validation, test = ([it.lesson for g in groups[split] for it in g] for split in Split)
    test_groups = [number for number, group in enumerate(groups[Split.TEST]) for _ in group]
    return Sets(train, validation, test, test_groups, _notes(len(members) - len(kept), kept))


def _without_repeats_of_later_sets(members: list[_Member]) -> list[_Member]:
    last_set = {it.wording: split for split in Split for it in members if it.split is split}
    return [it for it in members if it.split is last_set[it.wording]]


def _groups(members: list[_Member]) -> list[Group]:
    """In the order of their wordings, which are digests, and so as good as shuffled."""
    linked = scipy.cluster.hierarchy.DisjointSet(it.wording for it in members)
    first_of_family: dict[str, str] = {}
    for member in (it for it in members if it.family):
        linked.merge(first_of_family.setdefault(member.family, member.wording), member.wording)
    groups = defaultdict(list)
    for member in members:
        groups[linked[member.wording]].append(member)
    # By its least wording, a large family would nearly always come first.
    return sorted(groups.values(), key=lambda group: digest(group[0].wording))


def _hold_out(groups: list[Group], wanted: int, split: Split) -> tuple[list[Group], list[Group]]:
    """Groups with about so many examples, and the others."""
    size = 0
    # One that is larger than the whole set is taken only if there is no other.
    in_turn = sorted(groups, key=lambda group: len(group) if len(group) > wanted else 0)
    for count, group in enumerate(in_turn, 1):
        size += len(group)
        if size >= wanted and count >= FEWEST_GROUPS[split]:
            return in_turn[:count], in_turn[count:]
    return in_turn, []


def _notes(repeats: int, members: list[_Member]) -> list[str]:
    notes = []
    if repeats:
        notes.append(
            f"Left out {counted(repeats, 'example')} whose prompt is also in the test or "
            "validation set."
        )
    tested = {it.family for it in members if it.split is Split.TEST} - {""}
    if shared := sum(it.family in tested for it in members if it.split is Split.TRAIN):
        notes.append(
            f"The file's split has {counted(shared, 'training example')} in the family of a test "
            "example, which may flatter the scores."
        )
    return notes
