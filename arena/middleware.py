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
