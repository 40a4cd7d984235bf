import threading
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from arena.web import Request

TURN_SECONDS = 0.5

Handler = Callable[[Request], HttpResponse]


def behind_proxy(get_response: Handler) -> Handler:
    """With an https ARENA_URL, requests are for that address whatever the proxy passes on."""
    address = urlsplit(settings.ARENA_URL)
    if address.scheme != "https":
        raise MiddlewareNotUsed

    def middleware(request: Request) -> HttpResponse:
        request.META["HTTP_HOST"] = address.netloc
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def never_store(get_response: Handler) -> Handler:
    """Keep pages out of caches, so that Back shows the current battle and not a spent one."""

    def middleware(request: Request) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware


def refuse_nul(get_response: Handler) -> Handler:
    """No address of ours has a NUL in it, and PostgreSQL cannot even look one up."""

    def middleware(request: Request) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponseBadRequest("The address has a NUL character in it.")
        return get_response(request)

    return middleware


def one_fragment_at_a_time(get_response: Handler) -> Handler:
    """Votes and polls are short, and threads that fight over the GIL take a third longer each.

    The other threads remain for slow pages, and one request that is stuck holds up nobody for long.
    """
    turn, taken_at = threading.Lock(), 0.0

    def middleware(request: Request) -> HttpResponse:
        nonlocal taken_at
        is_stuck = turn.locked() and time.monotonic() > taken_at + TURN_SECONDS
        wants_turn = "HTTP_HX_REQUEST" in request.META and not is_stuck
        if not (wants_turn and turn.acquire(timeout=TURN_SECONDS)):
            return get_response(request)
        try:
            taken_at = time.monotonic()
            return get_response(request)
        finally:
            turn.release()

    return middleware


def redirect_whole_page(get_response: Handler) -> Handler:
    """Follow redirects in the browser: htmx would swap the sign-in page into a fragment.

    Signing in again leads back to the page that was open, since a form's target may not be one.
    """

    def middleware(request: Request) -> HttpResponse:
        response = get_response(request)
        if not isinstance(response, HttpResponseRedirect):
            return response
        target = urlsplit(response.url)
        if target.path == reverse("account_login"):
            if request.htmx:
                response = redirect_to_login(request.htmx.current_url_abs_path or "/")
            elif request.method == "POST" and target.query:
                response = redirect_to_login(urlsplit(request.headers.get("Referer", "/")).path)
        return HttpResponseClientRedirect(response.url) if request.htmx else response

    return middleware
