import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.runtime import fragments
from arena.runtime.fragments import OneFragmentAtATime

FRAGMENT = {"HTTP_HX_REQUEST": "true"}


def serving_thread(environ, start_response):
    environ.get("meanwhile", lambda: None)()
    return threading.current_thread()


def test_fragments_share_one_thread_and_pages_keep_their_own(monkeypatch):
    monkeypatch.setattr(fragments, "TURN_SECONDS", 600)
    site = OneFragmentAtATime(serving_thread)
    with ThreadPoolExecutor(8) as server:
        threads = set(server.map(lambda _: site(FRAGMENT, None), range(50)))
    assert threads == {site(FRAGMENT, None)}
    assert site({}, None) is threading.current_thread()


def test_a_stuck_fragment_does_not_hold_up_the_next(monkeypatch):
    monkeypatch.setattr(fragments, "TURN_SECONDS", 0.01)
    site, started, freed = OneFragmentAtATime(serving_thread), threading.Event(), threading.Event()

    def stick():
        started.set()
        freed.wait(60)

    with ThreadPoolExecutor(1) as server:
        stuck = server.submit(site, FRAGMENT | {"meanwhile": stick}, None)
        started.wait(60)
        assert site(FRAGMENT, None) is threading.current_thread()
        freed.set()
    assert site(FRAGMENT, None) is stuck.result()


def test_a_fragment_that_fails_gives_up_its_turn():
    site = OneFragmentAtATime(serving_thread)
    shared = site(FRAGMENT, None)
    with pytest.raises(ZeroDivisionError):
        site(FRAGMENT | {"meanwhile": lambda: 1 / 0}, None)
    assert site(FRAGMENT, None) is shared
