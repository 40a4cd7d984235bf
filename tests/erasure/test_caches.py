import weakref
from threading import Lock
from unittest.mock import Mock

from arena.text import caching


class Text:
    pass


def test_each_process_empties_its_caches_with_nobody_asking(monkeypatch):
    threading = Mock(Lock=Lock)
    threading.Event().wait.side_effect = [False, True]
    monkeypatch.setattr(caching, "threading", threading)
    monkeypatch.setattr(caching, "os", Mock(getpid=lambda: -1))  # as after a fork
    cached, text = caching.brief_cache(megabytes=1)(lambda _: object()), Text()
    assert cached(text) is cached(text)
    held = weakref.ref(text)
    del text
    assert held() is not None

    [thread] = threading.Thread.call_args_list
    thread.kwargs["target"](*thread.kwargs["args"])
    threading.Event().wait.assert_called_with(caching.MINUTES_KEPT * 60)
    assert held() is None
