"""Training at each learning rate, and keeping the epoch that is best on the validation set.

The steps are numbered through all rates and epochs. A step's batch and its dropout follow from its
number, so a run that is resumed from a checkpoint goes on as if it had never stopped.
"""

import math
import random
from collections.abc import Sequence
from time import monotonic

from arena.tuning import progress
from arena.tuning.conversations import Lesson
from arena.tuning.folder import Epoch, ModelFolder
from arena.tuning.learners import Learner, ModelError
from arena.tuning.recipe import Recipe
from arena.tuning.splitting import Sets

SECONDS_BETWEEN_CHECKPOINTS = 60


def total_steps(recipe: Recipe, sets: Sets) -> int:
    return len(recipe.learning_rates) * recipe.epochs * _steps_in_epoch(recipe, sets)


def search(learner: Learner, model: ModelFolder, recipe: Recipe, sets: Sets, later: float) -> None:
    """Leaves the best adapter in the model's folder. `later` is for `progress.stage`."""
    _train(learner, model, recipe, sets, later)
    if not (best := model.record.best):
        raise ModelError("Training diverged at every learning rate. Try a lower --learning-rate.")
    learner.load_checkpoint(model.checkpoint(best.step))
    learner.save_adapter(model.adapter)
    model.record.has_adapter = True
    model.save()


def _train(learner: Learner, model: ModelFolder, recipe: Recipe, sets: Sets, later: float) -> None:
    record, total = model.record, total_steps(recipe, sets)
    in_epoch = _steps_in_epoch(recipe, sets)
    if record.steps_done:
        progress.say(f"{record.name}: resuming after step {record.steps_done:,} of {total:,}.")
        learner.load_checkpoint(model.checkpoint(record.steps_done))
    saved_at = monotonic()
    order: list[Lesson] = []
    with progress.stage(f"{record.name}, training", record.steps_done, total, later) as show:
        for step in range(record.steps_done, total):
            trial, step_in_trial = divmod(step, recipe.epochs * in_epoch)
            epoch, batch = divmod(step_in_trial, in_epoch)
            rate = recipe.learning_rates[trial]
            if step_in_trial == 0:
                learner.reset(rate)
            if batch == 0 or not order:
                order = random.Random(recipe.seed + epoch).sample(sets.train, len(sets.train))
            start = batch * recipe.batch_size
            learner.learn(order[start : start + recipe.batch_size], recipe.seed + step_in_trial)
            ended = []
            if batch + 1 == in_epoch:
                loss = _bits_per_byte(learner, sets.validation)
                ended.append(
                    Epoch(learning_rate=rate, number=epoch + 1, step=step + 1, bits_per_byte=loss)
                )
            if ended or monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                learner.save_checkpoint(model.checkpoint(step + 1))
                record.steps_done, record.epochs = step + 1, record.epochs + ended
                model.save()
                saved_at = monotonic()
            show(step + 1)


def _steps_in_epoch(recipe: Recipe, sets: Sets) -> int:
    return math.ceil(len(sets.train) / recipe.batch_size)


def _bits_per_byte(learner: Learner, lessons: Sequence[Lesson]) -> float | None:
    bits = sum(learner.bits(lessons))
    return bits / sum(len(it.answer.encode()) for it in lessons) if math.isfinite(bits) else None
