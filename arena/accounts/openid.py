"""The exchange with the company's OpenID Connect provider, and why it may fail."""

import copy
import re
from typing import Any

import requests
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest

from arena.runtime.network import authorities
from arena.runtime.network.sessions import BadSetting

MAX_QUOTE_CHARS = 300
_NEEDED_DETAILS = ("authorization_endpoint", "token_endpoint")
_ERROR_CODE = re.compile(r'"error"\s*:\s*"(\w{1,50})"')


class Conversation(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    """allauth's exchange with the provider, which here can do without the userinfo endpoint."""

    def get_provider(self) -> Any:
        provider = super().get_provider()
        provider.oauth2_adapter_class = Conversation  # At the start, it makes one of its own.
        return provider

    @property
    def openid_config(self) -> Any:
        details = super().openid_config
        if missing := [name for name in _NEEDED_DETAILS if name not in details]:
            raise BadSetting(f"The provider names no {missing[0]}. Check ARENA_OIDC_URL.")
        return details

    def complete_login(self, request: HttpRequest, app: Any, token: Any, **kwargs: Any) -> Any:
        has_id_token = bool(kwargs["response"].get("id_token"))
        if "userinfo_endpoint" in self.openid_config:
            try:
                return super().complete_login(request, app, token, **kwargs)
            except requests.HTTPError as error:
                # AD FS refuses its own access token there if that was issued for an application.
                is_refused = error.response is not None and error.response.status_code == 401
                if not (is_refused and has_id_token):
                    raise
        if not has_id_token:
            raise BadSetting("The provider sent no ID token. Allow the scope openid.")
        without_userinfo = copy.copy(app)
        without_userinfo.settings = {**app.settings, "fetch_userinfo": False}
        return super().complete_login(request, without_userinfo, token, **kwargs)


def cause_of(error: BaseException) -> str:
    """For the log. A provider's whole answer may hold a token, so it is never quoted."""
    if authorities.is_untrusted(error) and isinstance(error, requests.ConnectionError):
        return f"{authorities.UNTRUSTED} ({error})"
    if isinstance(error, BadSetting):
        return str(error)
    if isinstance(error, requests.ConnectionError | requests.Timeout | requests.HTTPError):
        return f"The request to the provider failed. ({error})"
    if isinstance(error, requests.JSONDecodeError):
        return "The provider's answer is not JSON. Check ARENA_OIDC_URL."
    if isinstance(error, OAuth2Error) and error.__cause__:
        return f"The ID token is not valid. Check the clocks and the client. ({error.__cause__})"
    if isinstance(error, OAuth2Error):
        code = _ERROR_CODE.search(str(error))
        said = code[1] if code else "no reason given"
        return f"The provider gave no token ({said}). Check the client's id and secret."
    return f"The provider's answer could not be used ({type(error).__name__})."


def cause_in_callback(request: HttpRequest) -> str:
    """For the log. Anyone can write this query, so it is shortened and kept on one line."""
    if "error" not in request.GET:
        return "The provider sent the person back without a code."
    said = f"{request.GET['error']}: {request.GET.get('error_description', '')}".removesuffix(": ")
    return f"The provider refused: {said[:MAX_QUOTE_CHARS]!r}"
