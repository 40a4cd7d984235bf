"""Filling an arena with staff's votes, faster than any import. It runs inside an installation."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import combinations, product
from typing import Any

import numpy as np
from django.db import connection, models, transaction
from django.test import Client
from django.utils import timezone

from arena.accounts.models import User
from arena.contests.lifecycle import create_arena, named_arena, open_arena
from arena.contests.models import Answer, Arena, Contestant, Prompt
from arena.runtime.startup import open_installation
from benchmarks.speed import TYPICAL_COUNTS
from ratings.refit.refitting import REFIT
from ratings.stats.design import win_chance
from ratings.stats.simulation import PROMPT_NOISE, random_strengths
from testbed.crowd import SLUG, sample_answer
from votes.models import Battle, Tally, Vote
from votes.shown.preparing import prepare_answers

VOTERS, TYPICAL_CHARACTERS = 2000, 1500

_INDEXES = {
    "sqlite": "SELECT name, sql FROM sqlite_master "
    "WHERE type = 'index' AND tbl_name = %s AND sql IS NOT NULL ORDER BY rowid",
    "postgresql": "SELECT indexname, indexdef FROM pg_indexes "
    "WHERE tablename = %s AND indexname NOT IN (SELECT conname FROM pg_constraint)",
}
# They hold for this connection alone. The rows are consistent, and can be made again.
_HASTE = {
    "sqlite": ["PRAGMA cache_size = -1000000", "PRAGMA temp_store = MEMORY"]
    + [f"PRAGMA {name} = OFF" for name in ("foreign_keys", "synchronous", "secure_delete")],
    "postgresql": ["SET session_replication_role = replica", "SET synchronous_commit = off"]
    + [f"SET {name} = '256MB'" for name in ("work_mem", "maintenance_work_mem")],
}


def fill(
    votes: int,
    model_count: int,
    prompt_count: int,
    characters: int = TYPICAL_CHARACTERS,
    voter_count: int = VOTERS,
    slug: str = SLUG,
) -> None:
    """Every model answers every prompt, and no voter has the same battle twice."""
    open_installation()
    rng, arena = np.random.default_rng(0), create_arena(slug)
    with _in_haste(), transaction.atomic():
        contestants = [Contestant(arena=arena, name=f"Model {n}") for n in range(model_count)]
        prompts = [Prompt(arena=arena, category=f"Kind {n % 5}") for n in range(prompt_count)]
        for number, prompt in enumerate(prompts):
            prompt.set_task([f"Task {number}"])
        voters = [
            User(email=f"earlier{n}@{slug}.example", password="!") for n in range(voter_count)
        ]
        model_ids, prompt_ids, voter_ids = map(_create, (contestants, prompts, voters))
        answer_ids = _answers(arena, model_ids, prompt_ids, characters, rng)

        pairs = np.array(list(combinations(range(model_count), 2)))
        shape = (voter_count, len(pairs), prompt_count)
        voter, pair, prompt = np.unravel_index(rng.choice(np.prod(shape), votes, False), shape)
        (low, high), (a, b) = pairs[pair].T, rng.permuted(pairs[pair], axis=1).T
        quality = rng.normal(random_strengths(model_count, 0), PROMPT_NOISE, answer_ids.shape)
        a_wins = rng.random(votes) < win_chance(quality[prompt, a] - quality[prompt, b])
        _store_votes(
            arena,
            battle_id=_ascending_ids(votes, slug),
            number=_count_up_for_each(voter),
            voter_id=voter_ids[voter],
            prompt_id=prompt_ids[prompt],
            answer_a_id=answer_ids[prompt, a],
            answer_b_id=answer_ids[prompt, b],
            low_id=model_ids[low],
            high_id=model_ids[high],
            contestant_a_id=model_ids[a],
            contestant_b_id=model_ids[b],
            outcome=np.where(a_wins, "a", "b"),
        )
        arena.revise()
    _settle()


def open_for_voting(size: dict[str, Any], voters: int, viewers: int = 0) -> list[str]:
    """Fills an arena, opens it and refits it. Returns the voters' sessions, then the viewers'.

    The voters are among those who cast the stored votes.
    """
    fill(**size)
    arena = named_arena(size.get("slug", SLUG))
    staff = User.objects.filter(email__endswith=f"@{arena.slug}.example").order_by("pk")
    sessions = []
    with transaction.atomic():
        roles = ["voter"] * voters + ["viewer"] * viewers
        for user, role in zip(staff[: len(roles)], roles, strict=True):
            arena.memberships.create(user=user, role=role)
            (client := Client()).force_login(user)
            sessions.append(client.session.session_key)
    open_arena(arena)
    REFIT.catch_up(arena)
    return sessions


def open_all(sizes: list[dict[str, Any]]) -> list[list[str]]:
    """Arenas whose answers are prepared. Returns the sessions of all the voters in each."""
    sessions = [open_for_voting(size, size["voter_count"]) for size in sizes]
    prepare_every_answer()
    return sessions


def prepare_every_answer() -> None:
    """As the worker would have done, soon after the answers came."""
    for arena in Arena.objects.all():
        prepare_answers(arena)
    _settle()


@contextmanager
def _in_haste() -> Iterator[None]:
    for statement in _HASTE[connection.vendor]:
        _execute(statement)
    yield
    connection.close()


def _settle() -> None:
    if connection.vendor == "postgresql":
        _execute("VACUUM ANALYZE")  # as autovacuum would have, over time


def _execute(sql: str, values: Iterable[Any] | None = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def _create(rows: list[Any]) -> np.ndarray:
    return np.array([row.pk for row in type(rows[0]).objects.bulk_create(rows, batch_size=1000)])


def _ascending_ids(count: int, slug: str) -> list[str]:
    """Random ones, in the order in which an index takes them fastest."""
    digits = np.random.default_rng(list(slug.encode())).bytes(16 * count).hex()
    return sorted(digits[start : start + 32] for start in range(0, len(digits), 32))


def _count_up_for_each(voter: np.ndarray) -> np.ndarray:
    order, numbers = np.argsort(voter, kind="stable"), np.empty_like(voter)
    numbers[order] = 1 + np.arange(len(voter)) - np.searchsorted(voter[order], voter[order])
    return numbers


def _answers(
    arena: Arena,
    model_ids: np.ndarray,
    prompt_ids: np.ndarray,
    characters: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """(prompts, models) their ids. No two have the same text."""
    places = list(product(range(len(prompt_ids)), range(len(model_ids))))
    texts = [json.dumps([sample_answer(*place, characters)]) for place in places]
    typical = np.array(TYPICAL_COUNTS) * characters / TYPICAL_CHARACTERS
    counts = rng.poisson(typical, (len(places), len(typical)))
    columns = {
        "contestant_id": np.tile(model_ids, len(prompt_ids)),
        "prompt_id": np.repeat(prompt_ids, len(model_ids)),
        "turns": texts,
        "fingerprint": [hashlib.sha256(text.encode()).hexdigest() for text in texts],
        **dict(zip(["length", "headings", "list_items", "bold"], counts.T, strict=True)),
    }
    with _staged(columns):
        pattern = Answer.measured([sample_answer(0, 0)], origin=Answer.Origin.IMPORT)
        _insert_staged(pattern, columns)
    answers = Answer.objects.filter(contestant__arena=arena).order_by("prompt", "contestant")
    return np.array(answers.values_list("pk", flat=True)).reshape(len(prompt_ids), len(model_ids))


def _store_votes(arena: Arena, **columns: Iterable[Any]) -> None:
    now = timezone.now()
    with _staged(columns):
        battle = Battle(arena=arena, state=Battle.State.VOTED, decided_at=now)
        _insert_staged(battle, columns, id="battle_id")
        vote = Vote(arena=arena, source=Vote.Source.STAFF, a_was_first=True, cast_at=now)
        _insert_staged(vote, columns)
        _execute(
            f"INSERT INTO {Tally._meta.db_table} (low_id, high_id, prompt_id, votes) "
            "SELECT low_id, high_id, prompt_id, count(*) FROM staged GROUP BY 1, 2, 3"
        )


@contextmanager
def _staged(columns: dict[str, Iterable[Any]]) -> Iterator[None]:
    """A table of just the columns that vary, since every value passed from Python costs time."""
    types = {"battle_id": "uuid", "turns": "jsonb"} if connection.vendor == "postgresql" else {}
    texts = dict.fromkeys(["battle_id", "turns", "outcome", "fingerprint"], "text") | types
    declared = ", ".join(f"{name} {texts.get(name, 'bigint')}" for name in columns)
    _execute(f"CREATE TEMPORARY TABLE staged ({declared})")
    lists = (each if isinstance(each, list) else each.tolist() for each in columns.values())
    rows = zip(*lists, strict=True)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy("COPY staged FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join("?" * len(columns))
            connection.connection.executemany(f"INSERT INTO staged VALUES ({marks})", rows)
    yield
    _execute("DROP TABLE staged")


def _insert_staged(pattern: models.Model, staged: Iterable[str], **renamed: str) -> None:
    """Rows like `pattern`, except in the staged columns."""
    fields, table = pattern._meta.concrete_fields, pattern._meta.db_table
    varying = {each.column: each.column for each in fields if each.column in staged} | renamed
    fixed = {
        field.column: field.get_db_prep_save(getattr(pattern, field.attname), connection)
        for field in fields
        if not field.primary_key and field.column not in varying
    }
    values = ", ".join([*varying.values(), *["%s"] * len(fixed)])
    with _indexed_afterwards(table):
        _execute(
            f"INSERT INTO {table} ({', '.join([*varying, *fixed])}) SELECT {values} FROM staged",
            list(fixed.values()),
        )


@contextmanager
def _indexed_afterwards(table: str) -> Iterator[None]:
    """Sorting all rows once is several times quicker than finding each row's place."""
    indexes = _execute(_INDEXES[connection.vendor], [table])
    for name, _ in indexes:
        _execute(f'DROP INDEX "{name}"')
    yield
    for _, definition in indexes:
        _execute(definition)
