"""Models without torch. A parrot learns by heart which answer goes with a prompt's first word."""

import json
from pathlib import Path

from click.testing import CliRunner

from arena.cli import main
from arena.tuning.learners import Library, ModelError, Reply
from tests.cast import as_csv

LABELS = {"refund": "money back", "parcel": "delivery", "password": "account"}
RUINOUS_RATE = 0.5


def examples(count=60):
    topics = list(LABELS) * count
    return [{"prompt": f"{topics[n]} case {n}", "answer": LABELS[topics[n]]} for n in range(count)]


def write_examples(folder, rows=None, name="intents.csv"):
    (folder / name).write_text(as_csv(rows or examples()))
    return folder / name


def tune(*arguments, succeeds=True):
    result = CliRunner().invoke(main, ["tune", *map(str, arguments)], catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


class Aviary:
    """Stands in for the library, and keeps what each model was taught."""

    def __init__(self):
        self.taught, self.loaded = {}, []
        self.revision = "0123456789"
        self.before_step = lambda name, steps: None

    def library(self):
        return Library(self.find, lambda error: f"Explained: {error}")

    def find(self, name):
        if name.startswith("missing"):
            raise ModelError("There is no such model.")
        return Parrot(name, self)


class Parrot:
    parameters, device = 1_000_000, "cpu"

    def __init__(self, name, aviary):
        self.name, self.aviary, self.revision = name, aviary, aviary.revision
        self.is_folder = Path(name).is_dir()
        self.most_tokens = 20 if name.startswith("short") else 1000
        self.reset()

    def tokens(self, lesson):
        return _words(lesson.conversation) + self.answer_tokens(lesson)

    def answer_tokens(self, lesson):
        return len(lesson.answer.split())

    def load(self, recipe):
        self.aviary.loaded.append(self.name)
        return self

    def reset(self, learning_rate=0):
        self.mind = {"rate": learning_rate, "practice": 0, "answers": {}}

    def learn(self, batch, seed):
        taught = self.aviary.taught.setdefault(self.name, [])
        self.aviary.before_step(self.name, len(taught))
        taught.append((self.mind["rate"], seed, list(batch)))
        self.mind["practice"] += self.mind["rate"]
        self.mind["answers"] |= {_cue(it.conversation): it.answer for it in batch}

    def bits(self, lessons):
        """Least after twelve steps at the rate 0.01. More is too much."""
        if self.mind["rate"] >= RUINOUS_RATE:
            return [float("nan")] * len(lessons)
        return [len(it.answer) * (1 + abs(self.mind["practice"] - 0.12) * 10) for it in lessons]

    def reply(self, conversations, max_tokens):
        return [self._reply(it) if _words(it) < self.most_tokens else None for it in conversations]

    def _reply(self, conversation):
        untaught = f"I am {self.name}, and have heard {len(conversation)} messages."
        if self.name.startswith("mute"):
            untaught = " "
        return Reply(self.mind["answers"].get(_cue(conversation), untaught), 5, 3, False)

    def save_checkpoint(self, path):
        path.write_text(json.dumps(self.mind))

    def load_checkpoint(self, path):
        self.mind = json.loads(path.read_text())

    def save_adapter(self, folder):
        folder.mkdir(exist_ok=True)
        self.save_checkpoint(folder / "mind")

    def load_adapter(self, folder):
        self.load_checkpoint(folder / "mind")


def _cue(conversation):
    return conversation[-1].content.split()[0]


def _words(conversation):
    return sum(len(said.content.split()) for said in conversation)
