"""In generated arenas, every results page and the report tell one story, which the votes bear out.

The expected counts are made here from the generated votes. The claims are read off the pages.
"""

import re
from collections import Counter
from itertools import combinations
from random import Random
from typing import NamedTuple

import pytest

from tests.cast import board, change, tables, words
from tests.simulated import catch_up, load_votes
from votes.exclusions import exclude

pytestmark = pytest.mark.django_db

COULD_LOSE = "Could lose, of 100 votes"

STRENGTHS = {"Alder": 1.6, "Birch": 0.4, "Cedar": 0.2, "Damson": -1}
COSTS = {"Alder": 9, "Birch": 5, "Cedar": 6, "Damson": 1, "Newt": 2, "Oak": 3, "Pine": 4}
CATEGORIES = ["Legal", "Sales", "Code", "legal"]
PROMPTS = 24
TABS = ["leaderboard", "decision", "head_to_head", "slices", "costs", "length", "history"]
ARENAS = [
    "plain",
    "weights ties",
    "zero exclusions",
    "groups weights",
    "newcomer ties exclusions",
    "close zero newcomer",
    "weights zero exclusions ties groups newcomer",
]


class Cast(NamedTuple):
    prompt: int
    a: str
    b: str
    winner: str
    voter: str

    @property
    def category(self):
        return CATEGORIES[self.prompt % len(CATEGORIES)].title()


def generate(features, random):
    def cast(a, b, gap):
        winner = "a" if random.random() < 1 / (1 + 3**-gap) else "b"
        if "ties" in features and random.random() < 0.25:
            winner = random.choice(["tie", "both_bad"])
        return Cast(random.randrange(PROMPTS), a, b, winner, random.choice(["ann", "bo", "zed"]))

    votes, spread = [], 0.1 if "close" in features else 1
    for _ in range(random.randrange(400, 600)):
        a, b = random.sample(list(STRENGTHS), 2)
        votes.append(cast(a, b, spread * (STRENGTHS[a] - STRENGTHS[b])))
    if "groups" in features:
        votes += [cast("Oak", "Pine", 1) for _ in range(80)]
    if "newcomer" in features:
        votes += [Cast(0, "Newt", "Alder", "a", "ann"), Cast(1, "Birch", "Newt", "b", "bo")]
    return votes


def record(votes, model, rival=None):
    """Won, drawn and lost."""
    results = Counter()
    for vote in votes:
        if {model, rival or model} <= {vote.a, vote.b}:
            winner = {"a": vote.a, "b": vote.b}.get(vote.winner)
            results[winner and winner == model] += 1
    return results[True], results[None], results[False]


class Story:
    """A generated arena: its votes, its board as JSON, and its pages."""

    def __init__(self, arena, reader, features):
        votes = generate(features, Random(features))
        weights = {"Legal": 3} if "weights" in features else {}
        weights |= {"Code": 0} if "zero" in features else {}
        change(arena, weight_by="category" if weights else "", weights=weights)
        rows = [
            (*vote[:4], {"voter": vote.voter, "time": f"2026-01-0{1 + n % 2}T12:00:00Z"})
            for n, vote in enumerate(votes)
        ]
        load_votes(arena, rows, lambda n: {"category": CATEGORIES[n % 4]}, COSTS.get)
        if "exclusions" in features:
            exclude(arena, "zed", "Careless.")
            catch_up(arena)
        self.kept = [v for v in votes if not ("exclusions" in features and v.voter == "zed")]
        self.counted = [vote for vote in self.kept if weights.get(vote.category, 1)]
        self.excluded = len(votes) - len(self.kept)
        self.weighted_out = len(self.kept) - len(self.counted)
        self.is_weighted = bool(weights)

        self.reader, self.board = reader, board(arena)
        self.rows = {row["model"]: row for row in self.board["models"]}
        self.report = reader.open("download_report")
        self.tabs = {name: reader.open(name) for name in TABS}
        self.models = {name: reader.open("model", row["id"]) for name, row in self.rows.items()}
        # The one that is rated higher comes first.
        self.pairs = {
            (one, other): reader.open("compare", self.rows[one]["id"], self.rows[other]["id"])
            for one, other in combinations(self.rows, 2)
        }

    def rating(self, model):
        return f"{self.rows[model]['rating']:.0f}"

    def is_proven_better(self, one, other):
        """By the words on the pair's own page."""
        doubts = "No chain of votes|asks for stronger proof|Either could still be"
        return (one, other) in self.pairs and not re.search(doubts, words(self.pairs[one, other]))


def table_of(page, heading):
    """The rows of the first table that has this heading, each by its columns' headings."""
    head, *rows = next(table for table in tables(page) if heading in table[0])
    return [dict(zip(head, row, strict=True)) for row in rows if len(row) == len(head)]


def first_word(cell):
    return cell.lstrip("▲▼ ").split()[0]


def check_the_leaderboard(story):
    assert story.board["votes"] == len(story.counted)
    assert story.board["prompts"] == len({vote.prompt for vote in story.counted})
    assert set(story.rows) == {model for vote in story.counted for model in (vote.a, vote.b)}
    lines = table_of(story.tabs["leaderboard"], "Win rate")
    for model, line in zip(story.rows, lines, strict=True):
        won, drawn, lost = record(story.counted, model)
        assert first_word(line["Model"]) == model
        assert first_word(line["Rating"]) == story.rating(model)
        assert int(line["Votes"]) == won + drawn + lost
        rate = int(line["Win rate"].partition("%")[0])
        assert rate == pytest.approx(100 * (won + drawn / 2) / (won + drawn + lost), abs=0.51)


def check_what_is_left_out_or_weighted(story):
    for page in (story.tabs["leaderboard"], story.report):
        stated = re.findall(r"Left out: (\d+) votes (by voters|on prompts)", words(page))
        wanted = {"by voters": story.excluded, "on prompts": story.weighted_out}
        assert {why: int(n) for n, why in stated} == {why: n for why, n in wanted.items() if n}
        assert not re.search("no (counted )?votes yet", words(page), re.IGNORECASE)
    behind_the_board = [story.tabs[name] for name in TABS if name != "leaderboard"]
    for page in (*behind_the_board, *story.models.values(), *story.pairs.values()):
        assert f"with {len(story.counted)} votes" in words(page)
    for page in (story.report, *story.tabs.values(), *story.models.values(), *story.pairs.values()):
        is_labelled = bool(re.search("Weighted by category|Slices are not weighted", words(page)))
        assert is_labelled == story.is_weighted


def check_each_models_page(story):
    for model, page in story.models.items():
        won, drawn, lost = record(story.counted, model)
        assert f"Rated {story.rating(model)} " in words(page)
        assert f"{won + drawn + lost} votes: {won} won, {drawn} drawn and {lost} lost" in words(
            page
        )
        for line in table_of(page, "Against"):
            met = record(story.counted, model, line["Against"])
            shown = [int(each) for each in re.findall(r"\d+", line["Won, drawn, lost"])]
            assert shown == (list(met) if any(met) else [])


def check_each_pair(story):
    heat_map, names = story.tabs["head_to_head"], list(story.rows)
    lines = table_of(heat_map, "Preferred to…")
    for (one, other), page in story.pairs.items():
        met, cell = record(story.counted, one, other), lines[names.index(one)]
        cell = cell[str(names.index(other) + 1)]
        if any(met):
            *categories, total = [row[1:] for row in tables(page)[0][1:]]
            assert tuple(map(int, total)) == met
            assert tuple(sum(map(int, each)) for each in zip(*categories, strict=True)) in (met, ())
        if story.rows[one]["group"] != story.rows[other]["group"]:
            assert (cell, "No chain of votes" in words(page)) == ("–", True)
            continue
        chance, _, votes, _ = cell.split()
        assert int(votes) == sum(met)
        assert f"{one} has a {chance} chance of being preferred to {other}" in words(page)
        against = {line["Against"]: line for line in table_of(story.models[one], "Against")}
        assert first_word(against[other]["Preferred"]) == chance
        address = page.request["PATH_INFO"]
        tone = re.search(rf'<td class="([^"]*)">\s*<a[^>]*"{address}"', heat_map.text)[1]
        assert ("ahead" in tone) == story.is_proven_better(one, other)


def check_the_verdict_and_ranks(story):
    verdict = story.board["verdict"]
    lines = table_of(story.tabs["leaderboard"], "Rank")
    for model, line in zip(story.rows, lines, strict=True):
        better = [each for each in story.rows if story.is_proven_better(each, model)]
        assert int(line["Rank"].partition("–")[0]) == 1 + len(better)
        if model in verdict["leaders"]:
            assert set(better) <= set(verdict["newcomers"])
        else:
            assert better
    if verdict["kind"] == "winner":
        winner, *others = story.rows
        assert all(story.is_proven_better(winner, each) for each in others)
    has_groups = any(row["group"] for row in story.rows.values())
    assert (verdict["kind"] == "disconnected") == has_groups
    assert verdict["newcomers"] == (["Newt"] if "Newt" in story.rows else [])


def check_the_slices(story):
    grid = table_of(story.tabs["slices"], "Model")
    _, *headings = grid[0]
    assert [first_word(each) for each in headings] == ["Code", "Legal", "Sales"]
    for heading in headings:
        category = first_word(heading)
        votes = [vote for vote in story.kept if vote.category == category]
        assert heading.startswith(f"{category} {len(votes)} votes")
        own = table_of(story.reader.open("leaderboard", category=category), "Win rate")
        ratings = {first_word(line["Model"]): first_word(line["Rating"]) for line in own}
        for line in grid:
            number = sum(record(votes, line["Model"]))
            assert first_word(line[heading]) == ratings.get(line["Model"], "–")
            assert line[heading].split()[-2:-1] == ([str(number)] if number else [])


def check_cost_length_and_history(story):
    ratings = {model: story.rating(model) for model in story.rows}
    for tab, column in [("costs", "Rating"), ("length", "Style discounted")]:
        lines = table_of(story.tabs[tab], column)
        assert {first_word(line["Model"]): first_word(line[column]) for line in lines} == ratings
    today = table_of(story.tabs["history"], "By the end of")[-1]
    assert today.pop("By the end of").endswith(f" {len(story.counted)} votes")
    assert {model: first_word(cell) for model, cell in today.items()}.items() <= ratings.items()

    advice = words(story.tabs["costs"])
    assert "no cost" not in advice
    for best, worse in re.findall(r"Clearly worse than (\w+): ([^.]+)", advice):
        assert all(story.is_proven_better(best, each) for each in re.split(", | and ", worse))
    will_do = sorted((name for name, row in story.rows.items() if row["safe"]), key=COSTS.get)
    in_first_group = [name for name in will_do if not story.rows[name]["group"]]
    assert re.findall(r"(\w+) is the cheapest", advice) == in_first_group[:1]


def check_the_choice(story):
    choice, board_page = story.board["choice"], words(story.tabs["leaderboard"])
    assert (choice is None) == any(row["group"] for row in story.rows.values())
    if choice is None:
        return
    name, is_safe = choice["model"], choice["safe"]
    risks = set()
    for page in (story.tabs["leaderboard"], story.tabs["decision"], story.report):
        assert (f"Choose {name}." in words(page)) == is_safe
        risks.add(re.search(r"(?:more than|up to) (\d+) of 100|be far better", words(page))[1])
    lines = table_of(story.tabs["decision"], COULD_LOSE)
    options = {first_word(line["Option"]): line[COULD_LOSE] for line in lines}
    risk, safety = re.fullmatch(r"Up to (\d+) (.*)", options[name]).groups()
    assert risks == {risk if int(risk) < 95 else None}
    assert (safety == "Safe") == is_safe
    assert (int(risk) <= 55) == is_safe
    assert ("proven winner" in board_page) == (story.board["winner"] is not None)
    won, drawn, lost = record(story.counted, name)
    assert f"{name} won {won}, drew {drawn} and lost {lost}." in words(story.report)
    _, *categories = tables(story.tabs["decision"])[1]
    stated = {first_word(row[0]): int(row[0].split()[1]) for row in categories}
    assert stated == Counter(vote.category for vote in story.counted)


def check_the_report(story):
    for name, page in story.tabs.items():
        assert tables(page) or (name, story.board["choice"]) == ("decision", None)
        assert [each for each in tables(page) if each not in tables(story.report)] == [], name
    who_voted = words(story.report).partition("Who voted")[2]
    voters = len({vote.voter for vote in story.counted})
    assert f"{len(story.counted)} votes by {voters} voters" in who_voted
    left_out = re.findall(r"(?:excluded|weighted 0): (\d+)", who_voted)
    assert sum(map(int, left_out)) == story.excluded + story.weighted_out
    assert ("Left out Nothing" in who_voted) == (not left_out)


@pytest.mark.parametrize("features", ARENAS)
@pytest.mark.slow(on_servers=True)
def test_the_pages_and_the_report_agree(arena, viewer, features):
    story = Story(arena, viewer, features)
    check_the_leaderboard(story)
    check_what_is_left_out_or_weighted(story)
    check_each_models_page(story)
    check_each_pair(story)
    check_the_verdict_and_ranks(story)
    check_the_choice(story)
    check_the_slices(story)
    check_cost_length_and_history(story)
    check_the_report(story)
