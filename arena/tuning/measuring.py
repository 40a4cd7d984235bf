"""Putting the test examples and the arena's prompts to a model. Stored work is not done again."""

import math

from arena.files.rows import PromptRow
from arena.tuning import progress
from arena.tuning.conversations import Lesson, Said
from arena.tuning.folder import ModelFolder
from arena.tuning.learners import Learner, ModelError, Reply
from arena.tuning.prompts import ArenaPrompts

AT_ONCE = 16
# Room beyond the right answer, so that a reply is never right for being cut off at its end.
SPARE_TOKENS = 8


def take_test(learner: Learner, model: ModelFolder, protocol: str, test: list[Lesson]) -> None:
    measured = model.record.measured[protocol]
    done = len(measured.bits)
    with progress.stage(f"{model.record.name} {protocol}, test", done, len(test)) as show:
        for start in range(done, len(test), AT_ONCE):
            lessons = test[start : start + AT_ONCE]
            bits = learner.bits(lessons)
            if not math.isfinite(sum(bits)):
                raise ModelError("Its loss is not a number. Check that its weights are whole.")
            room = max(map(learner.answer_tokens, lessons)) + SPARE_TOKENS
            replies = learner.reply([it.conversation for it in lessons], room)
            texts = [reply.text if reply else "" for reply in replies]
            measured.bits, measured.replies = measured.bits + bits, measured.replies + texts
            model.save()
            show(len(measured.bits))


def unanswered(model: ModelFolder, protocol: str, prompts: ArenaPrompts) -> list[PromptRow]:
    answers = model.record.measured[protocol].answers
    return [row for row in prompts.to_answer if prompts.key(row) not in answers]


def answer_prompts(
    learner: Learner, model: ModelFolder, protocol: str, prompts: ArenaPrompts, max_tokens: int
) -> None:
    rows, answers = unanswered(model, protocol, prompts), model.record.measured[protocol].answers
    with progress.stage(f"{model.record.name} {protocol}, prompts", 0, len(rows)) as show:
        for start in range(0, len(rows), AT_ONCE):
            some = rows[start : start + AT_ONCE]
            answers.update(_converse(learner, prompts, some, max_tokens))
            model.save()
            show(start + len(some))


def _converse(
    learner: Learner, prompts: ArenaPrompts, rows: list[PromptRow], max_tokens: int
) -> dict[str, list[Reply] | None]:
    """Turn by turn, each after the model's own replies to the earlier ones."""
    said = {prompts.key(row): prompts.opening(row) for row in rows}
    to_come = {prompts.key(row): list(row.prompt[1:]) for row in rows}
    replies: dict[str, list[Reply]] = {key: [] for key in said}
    too_long = []
    while said:
        asked, said = said, {}
        for key, reply in zip(asked, learner.reply(list(asked.values()), max_tokens), strict=True):
            if reply is None:
                too_long.append(key)
                continue
            replies[key].append(reply)
            if to_come[key]:
                following = Said("user", to_come[key].pop(0))
                said[key] = (*asked[key], Said("assistant", reply.text), following)
    return {key: None if key in too_long else each for key, each in replies.items()}
