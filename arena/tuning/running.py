"""One model after another: measured as shipped, trained, and measured again."""

import gc
from dataclasses import dataclass
from pathlib import Path

from arena.errors import UserError
from arena.tuning import learners
from arena.tuning.folder import Folder, ModelFolder, Record
from arena.tuning.learners import Candidate, Learner, ModelError
from arena.tuning.measuring import answer_prompts, take_test, unanswered
from arena.tuning.progress import say
from arena.tuning.prompts import ArenaPrompts
from arena.tuning.recipe import AS_SHIPPED, FINE_TUNED, PROTOCOLS
from arena.tuning.results import write_results
from arena.tuning.searching import search, total_steps
from arena.tuning.splitting import Sets


class Field:
    """The models that were found, and why each of the others failed."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.candidates: dict[str, Candidate] = {}
        self.failures: dict[str, str] = {}
        # Those whose weights are no longer the ones that the folder has results for.
        self.changed: set[str] = set()
        for name, source in sources.items():
            find = learners.load_library().find
            try:
                self.candidates[name] = find(source)
            except Exception as error:
                self.fail(name, error)

    def fail(self, name: str, error: Exception) -> None:
        explain = str if isinstance(error, UserError) else learners.load_library().explain
        self.failures[name] = explain(error)
        say(f"{name} failed. {self.failures[name]}")


@dataclass(frozen=True)
class Tuning:
    field: Field
    folder: Folder
    sets: Sets
    prompts: ArenaPrompts

    def run(self) -> None:
        waiting = self._in_turn()
        while waiting:
            model = waiting.pop(0)
            try:
                self._tune(model, waiting)
            except Exception as error:  # Libraries raise anything, and the others must go on.
                self.field.fail(model.record.name, error)
            gc.collect()  # The next model needs the memory.
            self.write_results(self.prompts)

    def tested(self) -> list[Record]:
        return [it for it in self.folder.tested() if it.name not in self.field.changed]

    def write_results(self, prompts: ArenaPrompts) -> list[Path]:
        return write_results(self.folder, self.tested(), self.sets, prompts)

    def _in_turn(self) -> list[ModelFolder]:
        models = list(map(self.folder.of_model, self.field.candidates))
        for model in (it for it in models if it.record.is_running):
            say(
                f"The last run was killed while it worked on {model.record.name}, which now goes "
                "last. If nobody stopped it, memory ran short: try a smaller model, or shorter "
                "examples."
            )
        return sorted(models, key=lambda model: model.record.is_running)

    def _tune(self, model: ModelFolder, waiting: list[ModelFolder]) -> None:
        record = model.record
        if record.revision not in ("", self.field.candidates[record.name].revision):
            self.field.changed.add(record.name)
            raise ModelError(
                "Its weights have changed, so its earlier results are left out. "
                f"Choose another folder, or remove {model.path} to start it anew."
            )
        if record.is_tested and not any(unanswered(model, it, self.prompts) for it in PROTOCOLS):
            say(f"{record.name} is already done.")
            return
        try:
            record.is_running = True
            model.save()
            self._work_on(model, waiting)
        finally:
            record.is_running = False
            model.save()

    def _work_on(self, model: ModelFolder, waiting: list[ModelFolder]) -> None:
        learner = self._load(model)
        self._measure(learner, model, AS_SHIPPED)
        if not model.record.has_adapter:
            later = self._steps_to_come(model, waiting)
            search(learner, model, self.folder.run.recipe, self.sets, later)
        learner.load_adapter(model.adapter)  # What is measured is what was saved.
        self._measure(learner, model, FINE_TUNED)
        model.record.is_tested = True

    def _load(self, model: ModelFolder) -> Learner:
        record, candidate = model.record, self.field.candidates[model.record.name]
        millions = f"{candidate.parameters / 1e6:,.0f} million parameters"
        say(f"Loading {record.name}: {millions}, on {candidate.device}.")
        learner = candidate.load(self.folder.run.recipe)
        if record.has_adapter and not model.adapter.is_dir():
            raise ModelError(f"Its adapter is gone. Put it back at {model.adapter}.")
        record.revision, record.is_folder = candidate.revision, candidate.is_folder
        return learner

    def _measure(self, learner: Learner, model: ModelFolder, protocol: str) -> None:
        take_test(learner, model, protocol, self.sets.test)
        answer_prompts(learner, model, protocol, self.prompts, self.folder.run.recipe.max_tokens)

    def _steps_to_come(self, model: ModelFolder, waiting: list[ModelFolder]) -> float:
        """In steps of this model. The time of a step grows with the number of parameters."""
        total = total_steps(self.folder.run.recipe, self.sets)
        sizes = {name: each.parameters for name, each in self.field.candidates.items()}
        work = sum((total - it.record.steps_done) * sizes[it.record.name] for it in waiting)
        return work / sizes[model.record.name]
