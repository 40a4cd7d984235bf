import logging
import re

import pytest

from arena.accounts import tokens
from arena.contests import access
from arena.operations.logs import DiscreetFormatter
from ratings.refit import refitting
from ratings.tasks import refit_stale
from tests.cast import words
from votes.importing import previews

pytestmark = pytest.mark.django_db

PROMPT = "confidential merger"


def fail(*_, **__):
    try:
        {}[PROMPT]
    except KeyError as cause:
        raise ValueError(PROMPT) from cause


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    return caplog


def reference_in(text):
    return re.search(r"reference ([0-9a-f]{8})\b", text)[1]


def test_the_page_shows_a_reference_that_the_log_repeats(admin, log, monkeypatch):
    monkeypatch.setattr(access, "member_arena", fail)
    admin.raise_request_exception = False
    first, second = admin.open("people"), admin.open("people")
    assert first.status_code == 500
    reference = reference_in(words(first))
    assert first["X-Error-Reference"] == reference != reference_in(words(second))
    assert f"/arenas/support/people/ Reference: {reference}" in log.text


def test_so_does_the_api(admin, log, monkeypatch):
    monkeypatch.setattr(access, "member_arena", fail)
    admin.raise_request_exception = False
    secret = tokens.issue(admin.user, "Script", is_read_only=True)
    reply = admin.get("/api/v1/arenas/support", headers={"Authorization": f"Bearer {secret}"})
    assert f"Reference: {reference_in(reply.json()['detail'])}" in log.text


def test_so_do_a_job_and_a_refit(admin, log, monkeypatch):
    monkeypatch.setattr(previews, "preview", fail)
    monkeypatch.setattr(refitting, "fit_arena", fail)
    refit_stale()
    for shown in (admin.preview({"p.txt": "A task"}).report, words(admin.open("leaderboard"))):
        assert f"Reference: {reference_in(shown)}" in log.text


def log_failure(failing=fail):
    try:
        failing()
    except Exception:
        logging.getLogger("arena").exception("Failed: %s", "/join/1~abc/")


def test_the_log_has_every_cause_but_no_message_and_no_secret_link(log):
    log_failure()
    assert re.search(r"(?s)\{\}\[PROMPT\].*KeyError\n.*caused the next.*ValueError\n", log.text)
    assert PROMPT not in log.text
    assert "1~abc" not in log.text


def test_the_members_of_a_group_of_errors_are_logged_too(log):
    def fail_twice():
        raise ExceptionGroup(PROMPT, [KeyError(PROMPT), OSError(PROMPT)])

    log_failure(fail_twice)
    assert re.search(r"(?s)ExceptionGroup\n.*KeyError\n.*OSError\n", log.text)
    assert PROMPT not in log.text


def test_an_operator_can_switch_messages_on(log, settings):
    settings.ARENA_LOG_ERROR_MESSAGES = True
    log_failure()
    assert f"KeyError: '{PROMPT}'" in log.text
    assert f"ValueError: {PROMPT}" in log.text
