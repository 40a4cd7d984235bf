import pytest

from tests.benchmarks.tables import TREES, perplexity_rows, score_rows
from tests.benchmarks.test_pages import fitted

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

MODELS = [f"{tree}LanguageLab/{tree}-135M" for tree in TREES[:3]]
TASKS = {"questions-of-travel (run 620afa)": 0, "questions-of-work (run 0564b1)": 1}
ON_ONE_LINE = """cells => cells.map(cell => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    return text.getClientRects().length == 1;
})"""
WHOLE = "cells => cells.map(cell => cell.scrollWidth <= cell.clientWidth)"


def test_names_are_neither_broken_nor_cut_short(arena, viewer, screen_of):
    protocols = ("as shipped", "fine-tuned")
    scores = [row for each in protocols for row in score_rows(MODELS, TASKS, protocol=each)]
    fitted(arena, scores, perplexity_rows(MODELS, TASKS, protocol="fine-tuned"))
    screen = screen_of(viewer, viewport={"width": 390, "height": 800})
    screen.open("benchmark_agreement")
    assert screen.page.locator(".side-by-side tbody th").evaluate_all(ON_ONE_LINE) == [True] * 6
    screen.page.set_viewport_size({"width": 1280, "height": 800})
    assert screen.page.locator(".taus tbody th").evaluate_all(WHOLE) == [True] * 4
