from functools import partial

import pytest
from click.testing import CliRunner

from arena.cli import main
from arena.contests.lifecycle import open_arena
from arena.contests.models import Answer, Prompt, Role
from arena.contests.prompts import add_prompt
from arena.jobs.models import Job
from tests.cast import as_jsonl, load, make_arena, person, words
from tests.importing.steps import undo, zipped
from tests.tuning.parrots import examples, tune, write_examples

PROMPTS = [
    {"prompt": "refund for my broken kettle"},
    {"prompt": ["parcel never came", "Are you sure?"], "instructions": "Be brief."},
    {"prompt": "What does it say?", "attachments": "terms.txt"},
]
MODEL = "orchard/zq7marker-1B"


@pytest.fixture
def arena(db, monkeypatch):
    for module in ("votes.tuning", "votes.importing", "ratings"):
        monkeypatch.setattr(f"{module}.commands.open_installation", lambda: None)
    arena = make_arena(models=(), prompts=0)
    files = {"prompts.jsonl": as_jsonl(PROMPTS), "terms.txt": "No returns."}
    load(arena, {"prompts.zip": zipped(files)})
    return arena


@pytest.fixture
def run(arena, aviary, tmp_path):
    def run(*arguments, rows=None, output="out", to=("--arena", arena.slug), **how):
        path = write_examples(tmp_path, rows)
        return tune(path, MODEL, "--epochs=1", *arguments, *to, "-o", tmp_path / output, **how)

    return run


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def held(arena):
    answers = Answer.objects.filter(contestant__arena=arena)
    return (
        sorted(answers.values_list("contestant__name", "prompt", "turns", "version")),
        sorted(arena.benchmark_scores.values_list("model", "benchmark", "protocol", "score")),
    )


def test_each_model_becomes_two_contestants_with_scores(run, arena):
    run()
    before, after = arena.contestants.order_by("name")
    assert before.name.startswith(f"{MODEL} (as shipped, run ")
    assert after.name.startswith(f"{MODEL} (fine-tuned, run ")
    assert arena.prompts.count() == 3
    answers, scores = held(arena)
    tuned = [turns for name, _, turns, _ in answers if name == after.name]
    assert ["money back"] in tuned
    assert ["delivery", f"I am {MODEL}, and have heard 4 messages."] in tuned
    assert len(answers) == 6
    assert [score[2:] for score in scores] == [("as shipped", 0), ("fine-tuned", 1)]
    assert {it.protocol for it in arena.perplexity_figures.all()} == {"as shipped", "fine-tuned"}


def test_admins_see_the_recipe_and_voters_neither_it_nor_the_name(run, arena):
    run()
    open_arena(arena)
    admin, voter = person("admin", arena, Role.ADMIN), person("voter", arena, Role.VOTER)
    assert "LoRA (rank 8, alpha 32, dropout 0.1) on 48 examples" in words(admin.open("contestants"))
    for _ in range(2):  # The third pair of answers is identical, and ties without a vote.
        page = voter.open("vote").text
        assert "have heard" in page
        assert not any(it in page for it in ("zq7marker", "LoRA", "fine-tuned", "as shipped"))
        voter.vote()
    assert voter.battle() is None
    assert voter.open("model", arena.contestants.first().pk).status_code == 403


def test_answers_by_file_give_the_same_arena(run, arena, tmp_path):
    before = held(arena)
    run()
    direct = held(arena)
    undo(arena.jobs.filter(kind=Job.Kind.IMPORT).latest("created_at"))
    assert held(arena) == before
    command("export", arena.slug, "--what=prompts", "-o", tmp_path / "prompts.zip")
    run(to=("--prompts", tmp_path / "prompts.zip"), output="elsewhere")
    assert held(arena) == before
    command("import", arena.slug, tmp_path / "elsewhere/results")
    assert held(arena) == direct
    assert arena.prompts.count() == 3


def test_a_second_try_adds_only_answers_to_new_prompts(run, arena, aviary):
    run()
    first, aviary.taught = held(arena), {}
    run()
    assert held(arena) == first
    add_prompt(arena, ["password\r\nforgotten "])
    run()
    assert (len(held(arena)[0]), held(arena)[1], aviary.taught) == (8, first[1], {})
    assert arena.prompts.count() == 4


def test_other_settings_stand_beside_the_first_run(run, arena):
    run()
    run("--epochs=2", output="second")
    assert arena.contestants.count() == 4
    assert len({benchmark for _, benchmark, _, _ in held(arena)[1]}) == 2


def test_it_refuses_to_train_on_the_arenas_prompts(run, aviary):
    own = {"prompt": "Refund for my BROKEN kettle!", "answer": "leak", "split": ""}
    rows = [own, *examples()]
    assert "row 2: this is one of the arena's own prompts" in run(rows=rows, succeeds=False)
    assert aviary.loaded == []
    run("--skip-bad-rows", rows=rows)
    assert "leak" not in {it.answer for _, _, batch in aviary.taught[MODEL] for it in batch}
    tested = [own | {"split": "test"}, own | {"prompt": "Another", "split": "test"}]
    run(rows=tested + examples(), output="tested")


def test_a_prompt_erased_during_training_does_not_come_back(run, arena, aviary):
    first = arena.prompts.order_by("pk")[0]
    erased = {"status": Prompt.Status.ERASED, "turns": [], "fingerprint": ""}
    aviary.before_step = lambda *_: Prompt.objects.filter(pk=first.pk).update(**erased)
    run()
    assert len(held(arena)[0]) == 4
    assert arena.prompts.count() == 3


def test_a_prompt_too_long_for_a_model_is_left_out_with_a_word(run, arena):
    add_prompt(arena, ["word " * 30])
    assert "short fine-tuned left out 1 prompt, as too long for it" in run("short")
    assert Answer.objects.filter(contestant__name__startswith="short").count() == 6


def test_empty_answers_are_counted(run):
    for _ in range(2):
        output = run("mute")
        assert "mute as shipped gave an empty answer to 3 of 3 prompts" in output
        assert "mute fine-tuned gave an empty answer to 2 of 3 prompts" in output
        assert output.count("gave an empty answer") == 2
    assert Answer.objects.filter(is_blank=True).count() == 5


def test_a_retrained_folder_stands_beside_its_earlier_self(run, arena, aviary, tmp_path):
    (ours := tmp_path / ("ours" * 50)).mkdir()
    run(ours)
    aviary.revision = "retrained"
    tune(tmp_path / "intents.csv", ours, "--epochs=1", "--arena", arena.slug, "-o", tmp_path / "b")
    assert arena.contestants.filter(name__startswith="ours").count() == 4
    assert len({model for model, *_ in held(arena)[1]} - {MODEL}) == 2


@pytest.mark.parametrize("skipped", [[], [{"prompt": PROMPTS[0]["prompt"], "answer": "leak"}]])
def test_a_later_prompt_that_was_learnt_is_left_unanswered(run, arena, aviary, skipped):
    again = partial(run, *["--skip-bad-rows"] * len(skipped), rows=skipped + examples())
    again()
    _, _, [learnt, *_] = aviary.taught[MODEL][0]
    add_prompt(arena, [learnt.conversation[0].content.upper()])
    add_prompt(arena, ["password forgotten"])
    assert "will not answer 1 prompt that this run has among its training" in again()
    answered = set(Answer.objects.values_list("prompt", flat=True))
    unanswered = arena.prompts.exclude(pk__in=answered).get()
    assert unanswered.turns == [learnt.conversation[0].content.upper()]


def test_results_that_the_arena_has_are_not_imported_again(run, arena):
    imports = arena.jobs.filter(kind=Job.Kind.IMPORT, state=Job.State.DONE)
    for _ in ("with everything new", "with only a prompt new"):
        before = held(arena)
        run()
        after = held(arena)
        assert "already has these results" in run()
        undo(imports.latest("created_at"))
        assert held(arena) == before != after
        run()
        assert held(arena) == after
        add_prompt(arena, [f"password\r\nforgotten {imports.count()} times "])
