import gc

import pytest
from django.core.cache import cache
from django.db import connection
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from arena.contests.models import Role
from testbed.fake_mail import FakeMail
from testbed.fake_provider import FakeProvider
from testbed.reference_data import REFERENCE_DATA
from tests.cast import make_arena, person
from tests.skipping import skip_outside_ci

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws on the literals of every module that is loaded, so its examples would depend
# on which tests ran before. It has no setting for that.
providers._get_local_constants = lambda: providers._local_constants


def pytest_collection_finish():
    gc.freeze()  # Every full collection would walk all the imported modules again.


@pytest.fixture(scope="session")
def reference_data():
    if not REFERENCE_DATA.is_dir():
        skip_outside_ci("The public reference data is not at ../shared/data.")
    return REFERENCE_DATA


@pytest.fixture(autouse=True)
def _forget_failed_sign_ins():
    cache.clear()


@pytest.fixture(autouse=True)
def _figuring_is_free(monkeypatch):
    """Or whether a worker's task does its work would depend on the speed of the machine."""
    monkeypatch.setattr("ratings.refit.budget.thread_time", lambda: 0)


@pytest.fixture
def arena(db):
    return make_arena()


@pytest.fixture
def owner(db):
    return person("owner", is_site_admin=True)


@pytest.fixture
def admin(arena):
    return person("admin", arena, Role.ADMIN)


@pytest.fixture
def voter(arena):
    return person("voter", arena, Role.VOTER)


@pytest.fixture
def viewer(arena):
    return person("viewer", arena, Role.VIEWER)


@pytest.fixture
def outsider(db):
    return person("outsider")


@pytest.fixture
def provider():
    with FakeProvider() as fake:
        yield fake


@pytest.fixture
def stopped_post(settings):
    """The site's mail server, which does not run until a `with` starts it."""
    server = FakeMail()
    settings.ARENA_SENDS_MAIL, settings.ARENA_URL = True, "http://arena.example.com"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = "127.0.0.1", server.port, 30
    settings.DEFAULT_FROM_EMAIL = "Blind Arena <arena@example.com>"
    return server


@pytest.fixture
def post(stopped_post):
    with stopped_post:
        yield stopped_post


@pytest.fixture(autouse=True)
def polls_look_at_the_storage_each_time(monkeypatch):
    """Or a test would be told what the one before it had found."""
    monkeypatch.setattr("arena.operations.storage.LOOK_AGAIN_SECONDS", 0)


@pytest.fixture
def same_prompt_ids(db):
    """Dealing shuffles prompts by id, so a seed alone would leave a test to those run before it."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = 'contests_prompt'")
        else:
            cursor.execute("ALTER TABLE contests_prompt ALTER COLUMN id RESTART")
