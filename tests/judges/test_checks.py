import pytest

from arena.contests.lifecycle import close_arena
from arena.text.checks import is_check, passes
from tests.cast import as_jsonl, load, make_arena, person, words
from tests.judges.bench import printed


@pytest.mark.parametrize(
    ("expected", "good", "bad"),
    [
        ("Paris", "It is **paris**.", "Parisian"),
        ("4", "2+2=4.", "42, 4.5, 0.4 or -4"),
        ("contains: exact: no", "Exact:  no", "no"),
        ("北京", "首都是北京市", "上海"),
        ("exact: 42", " 42.\n", "It is 42"),
        ("valid JSON", '```json\n{"a": [1]}\n```', 'Sure! {"a": 1}'),
        ("json", "[]", '{"a": NaN}'),
        ("1200", "About 1,200.", "11,200, 1,200,000 or 1,2000"),
        ("1,200 kg", "1200.0 kg", "200 kg"),
        ("4.5", "It costs $4.50.", "4.55, 14.5, -$4.50 or 4.5.1"),
        ("exact: 4.5", "$4.50", "4.05"),
        ("100", "100.00", "1, 10.0 or 1000"),
        ("Python 3.1", "python 3.1", "Python 3.10"),
        ("-4", "It is −4.", "4"),
        ("O'Brien", "Ask O’Brien.", "Brien"),
        ("café", "cafe\u0301", "cafe"),
        ("exact: Yes", "*Yes*", "Yes and no"),
        ("exact: Yes", "__Yes.__", "Yes_no"),
        ("2*3", "It is 2*3.", "23"),
        ("South.", "It faces south, then.", "Southern"),
        ("5", "10 - 5 = 5", "1/5, 5 / 8, 5:30, 2^5, 3–5 or .5"),
        ("5", r"\boxed{5}", r"\frac{1}{5}"),
        ("1/5", r"\frac{1}{5}", "1/50"),
        ("2", "2. That is all.", "1. Add.\n2. It is 7."),
        ("A", "A, because a dog barks", "B, because a dog barks"),
        ("A", "A is right.", "A dog barks, so B."),
        ("A", "Option A fits best.", "Let me see\nA dog barks."),
        ("A", "(a)", "It's a dog."),
        ("B", "A) No.\nB) Yes.\nAnswer:\n**B**", "The answer is C, not B."),
        ("C", "With a = 2, it is C.", "D. Both B and C are wrong."),
        ("K", "Its symbol is K.", "OK"),
        pytest.param("json", "{}", "[" * 100_000, id="deep"),
    ],
)
def test_each_kind_of_check(expected, good, bad):
    assert passes(expected, good)
    assert not passes(expected, bad)
    assert not passes(expected, "")


@pytest.mark.django_db
def test_typed_expected_answers_give_pass_rates_with_no_votes(arena, admin, viewer):
    for prompt, expected in zip(
        arena.prompts.all(), ["reply 0", "Reply 0", "reply 1"], strict=True
    ):
        admin.send("edit_prompt", prompt.pk, text=prompt.text, expected=expected)
    rows = printed(arena)["checks"]["models"]
    assert [(row["model"], row["passed"]) for row in rows] == [
        ("Alder", 2),
        ("Birch", 1),
        ("Cedar", 0),
    ]
    assert "Alder – 67% 21–94% 2 of 3" in words(viewer.open("judges"))


@pytest.mark.django_db
def test_a_reworded_prompt_takes_the_expected_answer_that_was_typed(arena, admin):
    prompt = arena.prompts.first()
    assert (
        "After the colon"
        in admin.send("edit_prompt", prompt.pk, text="New", expected="exact:").text
    )
    admin.send("edit_prompt", prompt.pk, text="New", expected="exact: 7")
    assert arena.prompts.latest("pk").expected == "exact: 7"


@pytest.mark.parametrize(
    "reference",
    ["12\n\n40", "The baker has no sister.", "Oslo (by a mile)", "oak, 3; elm, 4", "word " * 9],
)
def test_prose_is_a_check_only_if_an_admin_says_so(reference):
    assert not is_check(reference)
    assert is_check(f"contains: {reference}")
    assert passes(f"exact: {reference}", reference)


@pytest.mark.django_db
def test_only_the_last_turns_reference_is_checked_and_the_page_counts_the_prose():
    arena = make_arena(models=(), prompts=0)
    references = [["12", "40"], ["12", ""], ["12", "Any sum of the two will do."]]
    questions = [
        {"question_id": n, "turns": [f"Task {n}", "And then?"], "reference": reference}
        for n, reference in enumerate(references)
    ]
    answers = [{"prompt_id": n, "model": "Alder", "answer": ["12", "40"]} for n in range(3)]
    load(arena, {"q.jsonl": as_jsonl(questions), "a.jsonl": as_jsonl(answers)})
    (row,) = printed(arena)["checks"]["models"]
    assert (row["passed"], row["checked"]) == (1, 1)
    assert "Not checked: 1 prompt whose" in words(person("v", arena, "viewer").open("judges"))


@pytest.mark.django_db
@pytest.mark.slow
def test_mt_benchs_short_references_are_checks_that_models_can_pass(reference_data):
    folder, arena = reference_data / "mt-bench", make_arena(models=(), prompts=0)
    load(arena, {file.name: file.read_bytes() for file in folder.rglob("*.jsonl")})
    checks = printed(arena)["checks"]
    assert 5 < checks["prompts"] < 15
    assert 0 < max(row["passed"] for row in checks["models"]) < checks["prompts"]


@pytest.mark.django_db
def test_a_pass_rate_leads_to_the_answers_that_failed(arena, admin, viewer, voter):
    prompts, alder = list(arena.prompts.order_by("pk")), arena.contestants.get(name="Alder")
    for prompt, expected in zip(prompts, ["reply 0", "walrus", ""], strict=True):
        admin.send("edit_prompt", prompt.pk, text=prompt.text, expected=expected)
    printed(arena)
    assert (
        f'href="{admin.url("failed_checks", alder.pk)}">See 1 failed' in admin.open("judges").text
    )
    page, where = admin.open("failed_checks", alder.pk), (alder.pk, prompts[1].pk)
    assert "Alder failed 1 of 2 checks All judges and checks Task 1 Expected: walrus" in words(page)
    assert admin.url("checked_answer", *where) in page.text
    assert "Reply 0" not in page.text + admin.open("checked_answer", *where).text
    assert "Reply 0 to task 1." in admin.send("checked_answer", *where).text
    assert admin.user.exposures.get().prompt == prompts[1]
    assert "Alder Failed Expected: walrus" in words(viewer.open("checked_answer", *where))
    close_arena(arena)
    for page in (voter.open("failed_checks", alder.pk), voter.open("checked_answer", *where)):
        assert "Task 1" in page.text
        assert "walrus" not in page.text
