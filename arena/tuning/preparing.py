"""All that can be checked before any weights are fetched, so that no refusal comes hours in."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from arena.errors import UserError
from arena.files.cells.texts import storable
from arena.files.errors import BadRow, BadRowsError, describe_bad_rows
from arena.files.examples import Example, ExampleFile, Split
from arena.text.checks import is_check
from arena.tuning.conversations import digest, lesson
from arena.tuning.folder import Run
from arena.tuning.learners import Candidate
from arena.tuning.progress import say
from arena.tuning.prompts import ArenaPrompts
from arena.tuning.splitting import Sets, split_examples
from arena.wording import counted

# With the weights, the protocol and the run's code, a name must fit a contestant's.
LONGEST_NAME = 140
_IS_OWN_PROMPT = (
    "this is one of the arena's own prompts, and a model that had learnt it would win unfairly. "
    "Remove the row."
)


def short_name(text: str) -> str:
    return " ".join(storable(text).split())[:LONGEST_NAME]


def name_models(sources: Sequence[str]) -> dict[str, str]:
    """Each model's source, by its name. A folder gives only its own, which names no user."""
    named: dict[str, str] = {}
    for source in sources:
        is_folder = bool(source) and Path(source).is_dir()
        source = str(Path(source).resolve()) if is_folder else source
        name = short_name(Path(source).name if is_folder else source)
        if named.setdefault(name, source) != source:
            raise UserError(f"Two models would be named {name}. Rename a folder.")
    return named


def own_prompts(file: ExampleFile, prompts: ArenaPrompts, begun: Run | None) -> dict[Example, str]:
    """The examples that must not be learnt, with their digests.

    A run that has begun keeps to its examples, whatever has become of the arena's prompts since.
    """
    digests = {
        it: digest(lesson(it, file.attachments))
        for it in file.examples
        if it.split is not Split.TEST
    }
    if begun:
        left_out = set(begun.own_prompts)
        return {example: each for example, each in digests.items() if each in left_out}
    return {it: digests[it] for it in prompts.repeated_in(file.examples, file.attachments)}


def unlearnt(prompts: ArenaPrompts, sets: Sets) -> ArenaPrompts:
    """Without any that came after the run began, and that it has among its examples."""
    fair = prompts.apart_from(sets.train + sets.validation)
    if count := len(prompts.to_answer) - len(fair.to_answer):
        say(
            f"The models will not answer {counted(count, 'prompt')} that this run has among its "
            "training or validation examples, since they would win unfairly."
        )
    return fair


def prepare(
    file: ExampleFile,
    prompts: ArenaPrompts,
    own: Iterable[Example],
    candidates: dict[str, Candidate],
    skip_bad_rows: bool,
) -> Sets:
    """The same sets for every model: an example that one cannot take is left out for all."""
    problems = dict(_too_long(file, candidates))
    problems |= dict.fromkeys(own, _IS_OWN_PROMPT)
    bad_rows = file.bad_rows + [example.as_bad(problem) for example, problem in problems.items()]
    _report_bad_rows(file.name, sorted(bad_rows), skip_bad_rows)
    sets = split_examples([it for it in file.examples if it not in problems], file.attachments)
    for note in [*file.notes, *sets.notes, f"{file.name}: {sets}.", *_cautions(sets, prompts)]:
        say(note)
    return sets


def _too_long(file: ExampleFile, candidates: dict[str, Candidate]) -> Iterator[tuple[Example, str]]:
    for example in file.examples:
        for name, candidate in candidates.items():
            tokens = candidate.tokens(lesson(example, file.attachments))
            if tokens > candidate.most_tokens:
                problem = (
                    f"the example is too long. It has {tokens:,} tokens, and {name} reads at most "
                    f"{candidate.most_tokens:,}. Shorten it, or leave that model out."
                )
                yield example, problem
                break


def _report_bad_rows(name: str, bad_rows: list[BadRow], skip: bool) -> None:
    lines = describe_bad_rows(name, bad_rows)
    if bad_rows and not skip:
        advice = "Nothing was trained. --skip-bad-rows leaves such rows out, for every model."
        raise BadRowsError("\n".join([*lines, advice]))
    if bad_rows:
        say("\n".join([*lines, f"Skipped {counted(len(bad_rows), 'bad row')}."]))


def _cautions(sets: Sets, prompts: ArenaPrompts) -> Iterator[str]:
    if sum(not is_check(it.answer) for it in sets.test) > len(sets.test) / 2:
        yield (
            "Most test answers are sentences or longer, and a reply is correct only if it has the "
            "same words. Bits per byte and votes will tell you more."
        )
    if pictured := len(prompts.in_use) - len(prompts.to_answer):
        yield f"The models will not answer {counted(pictured, 'prompt')} with pictures."
