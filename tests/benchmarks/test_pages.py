import re
from datetime import date
from itertools import combinations

import pytest

from arena.accounts.models import AuditEntry
from arena.files.rows import ScoreRow
from arena.scores.models import Link
from ratings.tasks import fit_stale_scores
from tests.benchmarks.tables import TREES, as_file, family_rows, perplexity_rows, score_rows
from tests.cast import as_csv, board, load, make_arena, words
from tests.roles import READERS
from tests.routes import AUDIENCE

pytestmark = pytest.mark.django_db

PAGES = [name for name, who in AUDIENCE.items() if name.startswith("benchmark") and who == READERS]


def fitted(arena, *tables):
    load(arena, {f"figures-{number}.csv": as_file(rows) for number, rows in enumerate(tables)})
    fit_stale_scores()


def staff_prefer(arena, order):
    counts = [
        {"model_a": better, "model_b": worse, "wins_a": 80, "wins_b": 20}
        for better, worse in combinations(order, 2)
    ]
    load(arena, {"votes.csv": as_csv(counts)})
    board(arena)


def link_namesakes(admin):
    admin.send(
        "benchmark_links", **{f"model-{it.pk}": it.name for it in admin.arena.contestants.all()}
    )


def test_with_no_scores_each_role_is_told_the_next_step(admin, viewer, voter):
    assert admin.url("import") in admin.open("benchmark_trend").text.partition("<main")[2]
    assert "Ask an admin" in words(viewer.open("benchmarks"))
    assert "Benchmarks" not in words(voter.open("vote"))


@pytest.mark.parametrize("size", [1, 5, 10])
def test_every_page_stands_with_very_few_scores(arena, viewer, size):
    fitted(arena, score_rows(date=date(2026, 1, 1))[:size])
    assert {viewer.open(page).status_code for page in PAGES} == {200}
    assert "Too few release dates" in words(viewer.open("benchmark_trend"))
    assert "Too few scores to compare" in words(viewer.open("benchmark_agreement"))
    assert (
        len(viewer.open("benchmark_scores", benchmark="Spelling").context["lines"])
        == (size + 4) // 5
    )


def test_many_models_are_paged_and_can_be_found(arena, viewer):
    fitted(arena, score_rows([f"model-{n:02}" for n in range(30)]))
    assert "1–25 of 30" in words(viewer.open("benchmarks"))
    (line,) = viewer.open("benchmarks", q="EL-29").context["lines"]
    assert (line["model"], line["place"]) == ("model-29", 30)
    assert "No model on the scale has" in words(viewer.open("benchmarks", q="oak"))


def test_thin_models_and_separate_groups_are_told(arena, viewer):
    apart = score_rows(["Oak", "Pine"], {f"Other {n}": n / 2 for n in range(4)})
    fitted(arena, [*score_rows(), *apart, ScoreRow(0, "Yew", "Sums", 0.9)])
    text = words(viewer.open("benchmarks"))
    assert "Group 2: Oak and Pine, on Other 3" in text
    assert "1 model with too few scores: each needs four benchmarks Yew has 1" in text


def test_a_score_with_no_source_is_marked_and_names_are_escaped(arena, viewer):
    rows = score_rows(["<b>Oak & co", *TREES], source="Model card")
    fitted(arena, [rows[0]._replace(source=""), *rows[1:]])
    assert words(viewer.open("benchmark_scores", model="<b>Oak & co")).count("No source") == 1
    assert "model=%3Cb%3EOak+%26+co" in viewer.open("benchmarks").text
    assert not any("<b>Oak" in viewer.open(page).text for page in PAGES)


def test_the_trend_names_its_projection_naive(arena, viewer):
    released = {name: date(2026 - age, 1, 1) for age, name in enumerate(TREES)}
    fitted(arena, [row._replace(date=released[row.model]) for row in score_rows()])
    page = viewer.open("benchmark_trend")
    newest, *_, oldest = page.context["frontier"]
    yearly = (newest["capability"] - oldest["capability"]) / 7
    assert page.context["trend"]["gain_per_year"] == pytest.approx(yearly, abs=0.02)
    assert "A naive projection" in words(page)


def test_links_keep_to_the_chosen_protocol_and_two_are_mapped_side_by_side(arena, viewer):
    fitted(arena, score_rows() + score_rows(TREES[:0:-1], protocol="tuned"))
    page = viewer.open("benchmarks", protocol="tuned")
    assert "Hazel leads" in words(page)
    assert f"{viewer.url('benchmark_trend')}?protocol=tuned" in page.text
    page = viewer.open("benchmark_agreement")
    assert [each.protocol for each, _ in page.context["maps"]] == ["", "tuned"]
    assert "cover different models" in words(page)
    assert "mostly agree, where no protocol is stated" in words(page)


def test_agreement_among_few_models_is_shown_as_a_hint(arena, viewer):
    fitted(arena, score_rows(TREES[:3], {f"Test {n}": n / 10 for n in range(14)}))
    text = words(viewer.open("benchmark_agreement"))
    assert "only a hint" in text
    assert "Test 0 100 100" in text


def test_perplexity_and_efficiency_take_no_room_until_there_are_figures(arena, viewer):
    fitted(arena, family_rows()[0])
    assert "erplexity" not in words(viewer.open("benchmark_agreement"))
    assert "compute " not in words(viewer.open("benchmark_trend"))


def test_the_trend_shows_efficiency_and_what_it_leaves_out(arena, viewer):
    scores, compute = family_rows()
    fitted(arena, scores, [*compute, compute[0]._replace(model="<b>Yew")])
    page = viewer.open("benchmark_trend")
    assert "takes 4.0 times less compute each year" in words(page)
    assert "Left out: 1 model that no score matches" in words(page)
    assert "<b>Yew" not in page.text
    chart = page.context["efficiency"]["chart"]
    assert (len(chart.dots), "1e24" in dict(chart.x_ticks)) == (9, True)
    assert [each.name[-4:] for each in chart.series] == ["2023", "2025"]


@pytest.mark.parametrize(("scored", "dots"), [(45, 1), (1, 0)])
def test_with_too_few_families_the_trend_says_what_is_missing(arena, viewer, scored, dots):
    scores, compute = family_rows()
    fitted(arena, scores[:scored], compute[:1])
    page = viewer.open("benchmark_trend")
    assert "It takes two families" in words(page)
    assert page.text.count("Training compute (FLOP)") == dots


def test_each_protocol_is_compared_with_its_own_perplexity(arena, viewer):
    scores = [row for each in ("raw", "tuned", "other") for row in score_rows(protocol=each)]
    raw, tuned = perplexity_rows(TREES[::-1], protocol="raw"), perplexity_rows(protocol="tuned")
    fitted(arena, scores, raw + tuned)
    text = words(viewer.open("benchmark_agreement", protocol="tuned"))
    assert "Perplexity mostly agrees with the scores" in text
    assert "News −1.000 8 models 1.000 8 models" in text
    assert "Perplexity often disagrees" in words(viewer.open("benchmark_agreement"))
    text = words(viewer.open("benchmark_agreement", protocol="other"))
    assert "No perplexity goes with these scores" in text


@pytest.mark.parametrize("tasks", [["Logic"], ["Logic", "Sums", "Coding"]])
def test_a_few_models_before_and_after_tuning_are_set_side_by_side(arena, viewer, tasks):
    models = TREES[:3]
    after = score_rows(models, dict.fromkeys(tasks, 0), protocol="fine-tuned")
    before = [row._replace(score=0, protocol="as shipped") for row in after]
    bits = perplexity_rows(models[::-1], tasks, protocol="as shipped")
    fitted(arena, before + after, bits + perplexity_rows(models, tasks, protocol="fine-tuned"))
    page = viewer.open("benchmark_agreement")
    if len(tasks) == 1:
        assert "Logic is the only one" in words(page)
        assert "with each other" not in words(page)
    else:
        assert "do not tell the models apart, under “as shipped”" in words(page)
        assert "The corpora with each other 1.000 3 pairs 1.000 3 pairs" in words(page)
    assert "compared with these scores, under “as shipped”" in words(page)
    assert "no ±, as at 0% or 100%, is uncertain too" in words(page)
    assert viewer.url("benchmark_agreement") in viewer.open("benchmarks").text.partition("<h1")[2]
    assert "the figures must not all be equal" in words(page)
    assert f"Alder 0.0% 0.700 bits {after[0].score:.1%} 0.600 bits" in words(page)
    cells = [cells for _, cells in page.context["tasks"][0].rows]
    assert [[it.has_best_score for it in row] for row in cells] == [[0, 1], [0, 0], [0, 0]]
    assert [[it.has_fewest_bits for it in row] for row in cells] == [[0, 1], [0, 0], [1, 0]]
    text = words(viewer.open("benchmark_agreement", protocol="fine-tuned"))
    assert "only a hint. A corpus named like a benchmark may be its own answers" in text


def test_an_admin_changes_the_anchor(arena, admin):
    fitted(arena, score_rows())
    assert "Choose one of" in words(admin.send("benchmark_anchor", anchor="Nothing"))
    assert "being worked in" in words(admin.send("benchmark_anchor", anchor="Sums"))
    fit_stale_scores()
    assert "half of Sums right" in words(admin.open("benchmarks"))


def test_only_a_confirmation_links_a_model(arena, admin):
    fitted(arena, score_rows())
    alder, birch, _ = arena.contestants.order_by("name")
    proposals = admin.open("benchmark_links").context["proposals"]
    assert [each.namesake for each in proposals] == ["Alder", "Birch", "Cedar"]
    assert "May be Alder, which is not linked" in words(admin.open("benchmarks_against_arena"))
    stranger = make_arena("Legal").contestants.first()
    admin.send("benchmark_links", **{f"model-{stranger.pk}": "Alder", f"model-{alder.pk}": "Oak"})
    assert not Link.objects.exists()
    admin.send("benchmark_links", contestant=birch.pk, model="Fir")
    assert str(Link.objects.get()) == "Birch is Fir"
    admin.send("benchmark_unlink", birch.pk)
    assert not Link.objects.exists()
    assert AuditEntry.objects.filter(action__contains="public scores").count() == 2


def test_with_too_few_linked_models_there_is_only_a_shortlist(arena, admin):
    fitted(arena, score_rows())
    staff_prefer(arena, TREES[:4])
    link_namesakes(admin)
    page = admin.open("benchmarks_against_arena")
    assert "Too few models to compare" in words(page)
    assert "Which benchmark tracks" not in words(page)
    assert [model["model"] for model, _ in page.context["shortlist"]] == list(TREES[4:])


def test_the_one_benchmark_that_follows_staff_is_found(arena, admin):
    order = TREES[::-1]
    fitted(arena, score_rows() + score_rows(order, {"Manners": 0}))
    staff_prefer(arena, order)
    link_namesakes(admin)
    text = words(admin.open("benchmarks_against_arena"))
    assert "Staff prefer the models that score lower in public" in text
    assert "Manners tracks what staff prefer clearly better than any other" in text


def test_benchmarks_with_equal_evidence_are_named_together(arena, admin):
    twins = score_rows(TREES, {"Zoology": 0}) + score_rows(TREES, {"Algebra": 0})
    fitted(arena, score_rows(TREES[::-1]) + twins)
    staff_prefer(arena, TREES)
    link_namesakes(admin)
    text = words(admin.open("benchmarks_against_arena"))
    assert "The evidence is equally strong for Algebra and Zoology." in text


def test_each_protocol_keeps_its_own_anchor(arena, admin):
    fitted(arena, score_rows() + score_rows(protocol="tuned"))
    anchors = {"": "Sums", "tuned": "Proofs"}
    for protocol, anchor in anchors.items():
        page = admin.open("benchmark_curves", protocol=protocol).text
        admin.post(re.search(r'action="([^"]*/anchor/[^"]*)"', page)[1], {"anchor": anchor})
    fit_stale_scores()
    for protocol, anchor in anchors.items():
        assert f"half of {anchor} right" in words(admin.open("benchmarks", protocol=protocol))
