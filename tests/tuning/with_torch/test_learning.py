import csv
import math

import pytest
import torch
from peft import AutoPeftModelForCausalLM
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from arena.tuning.conversations import Lesson, Said
from arena.tuning.hugging_face.finding import Candidate
from arena.tuning.hugging_face.lora import LoraLearner
from arena.tuning.hugging_face.tokens import Encoder
from arena.tuning.recipe import Recipe
from tests.tuning.parrots import tune, write_examples

LESSONS = [
    Lesson((Said("user", "refund"),), "money back"),
    Lesson((Said("system", "Sort it."), Said("user", "parcel case 7, late again")), "delivery"),
]
ASKED = [lesson.conversation for lesson in LESSONS]


def load(folder, **settings):
    return Candidate(str(folder)).load(Recipe(**settings))


def bits_by_transformers(model, folder, lesson):
    prompt, answer = Encoder(AutoTokenizer.from_pretrained(folder)).lesson(lesson)
    labels = torch.tensor([[-100] * len(prompt) + answer])
    loss = model.eval()(input_ids=torch.tensor([prompt + answer]), labels=labels).loss
    return loss.item() * len(answer) / math.log(2)


def trained(learner, steps=3):
    learner.reset(0.01)
    for step in range(steps):
        learner.learn(LESSONS, step)
    return learner


def test_a_few_steps_make_a_real_models_test_loss_fall(tmp_path):
    model, settings = "distilbert/distilgpt2", ["--epochs=2", "--learning-rate=1e-3"]
    tune(write_examples(tmp_path), model, *settings, "-o", tmp_path / "out")
    with (tmp_path / "out/results/perplexity.csv").open() as file:
        before, after = (float(row["bits_per_byte"]) for row in csv.DictReader(file))
    assert after < before / 2


def test_bits_in_a_padded_batch_are_those_of_each_answer_alone(tiny):
    shipped = AutoModelForCausalLM.from_pretrained(tiny)
    expected = [bits_by_transformers(shipped, tiny, lesson) for lesson in LESSONS]
    learner = load(tiny)
    assert learner.bits(LESSONS) == pytest.approx(expected, rel=1e-4)
    trained(learner).reset()
    assert learner.bits(LESSONS) == pytest.approx(expected, rel=1e-4)


def test_a_model_learns_its_answers_and_where_they_end(tiny):
    replies = trained(load(tiny, dropout=0), steps=60).reply(ASKED, 20)
    assert [(it.text, it.is_cut_off) for it in replies] == [(it.answer, False) for it in LESSONS]


def test_replies_do_not_depend_on_their_neighbours(tiny):
    learner = load(tiny)
    asked = [*ASKED, (Said("user", "§" * 32),), (Said("user", "§" * 200),)]
    together = learner.reply(asked, 30)
    assert together == [learner.reply([one], 30)[0] for one in asked]
    assert together[2].is_cut_off
    assert together[2].input_tokens + together[2].output_tokens == 96
    assert together[3] is None


def test_an_answer_that_spells_the_end_token_stays_text(tiny):
    encoder = Encoder(AutoTokenizer.from_pretrained(tiny))
    assert encoder.end not in encoder.lesson(Lesson(ASKED[0], "Write <end> here")).answer


@pytest.mark.parametrize("role", ["system", "user", "assistant"])
def test_a_message_that_spells_the_end_token_stays_text(tiny, role):
    encoder = Encoder(AutoTokenizer.from_pretrained(tiny))
    usual, typed = (
        encoder.prompt((Said(role, text), Said("user", "refund")))
        for text in ("Write it here", "Write <end><<end> here")
    )
    assert typed.count(encoder.end) == usual.count(encoder.end)
    assert "Write <end><<end> here" in encoder.text(typed)


def test_peft_loads_the_saved_adapter(tiny, tmp_path):
    learner = trained(load(tiny))
    learner.save_adapter(tmp_path)
    model = AutoPeftModelForCausalLM.from_pretrained(tmp_path)
    expected = [bits_by_transformers(model, tiny, lesson) for lesson in LESSONS]
    assert learner.bits(LESSONS) == pytest.approx(expected, rel=1e-4)


def test_a_resumed_run_ends_with_the_very_same_adapter(own_model, tmp_path, monkeypatch):
    def adapter(output, **how):
        settings = ["--epochs=2", "--learning-rate=0.01", "-o", tmp_path / output]
        tune(write_examples(tmp_path), own_model, *settings, **how)
        return tmp_path / output / "models/ours/adapter/adapter_model.safetensors"

    def stop_at_the_ninth(learner, batch, seed):
        if seed == 8:
            raise KeyboardInterrupt
        learn(learner, batch, seed)

    learn = LoraLearner.learn
    with monkeypatch.context() as patch:
        patch.setattr(LoraLearner, "learn", stop_at_the_ninth)
        assert not adapter("resumed", succeeds=False).exists()
    resumed, whole = load_file(adapter("resumed")), load_file(adapter("whole"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_a_batch_too_large_for_memory_is_learnt_in_parts(tiny, monkeypatch):
    def one_at_a_time(learner, batch):
        if len(batch) > 1:
            raise torch.OutOfMemoryError
        return losses(learner, batch)

    expected, losses = trained(load(tiny, dropout=0)).bits(LESSONS), LoraLearner._losses
    monkeypatch.setattr(LoraLearner, "_losses", one_at_a_time)
    assert trained(load(tiny, dropout=0)).bits(LESSONS) == pytest.approx(expected, rel=1e-3)


def test_only_the_recipes_dropout_is_left_to_chance(tiny):
    def after_two_steps(seed, dropout):
        learner = trained(load(tiny, dropout=dropout), steps=1)
        learner.learn(LESSONS, seed)
        return learner.bits(LESSONS)

    assert after_two_steps(1, dropout=0) == after_two_steps(2, dropout=0)
    assert after_two_steps(1, dropout=0.1) != after_two_steps(2, dropout=0.1)


@pytest.mark.parametrize("speaker", ["User", "Assistant"])
def test_a_base_model_is_stopped_where_it_starts_another_message(own_model, speaker):
    learner = load(own_model, dropout=0)
    learner.reset(0.01)
    for step in range(60):
        learner.learn([Lesson(ASKED[0], f"money back\n{speaker}: parcel case")], step)
    [reply] = learner.reply(ASKED[:1], 30)
    assert (reply.text, reply.is_cut_off) == ("money back", False)
