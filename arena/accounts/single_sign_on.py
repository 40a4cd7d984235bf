"""Who may come in through the company's OpenID Connect provider, and as whom."""

import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView, OAuth2LoginView
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from requests import Session

from arena.accounts import audit, joining, openid, removal
from arena.accounts.models import User
from arena.accounts.openid_claims import Identity, identity_in
from arena.groups.claims import follow_claim
from arena.languages.choosing import translated
from arena.operations.logs import new_reference
from arena.runtime.network.sessions import use_company_network

logger = logging.getLogger(__name__)


def _refusal(request: HttpRequest, reason: str, cause: str, status: int = 403) -> HttpResponse:
    """`reason` is for the person, and `cause` for whoever reads the log."""
    reference = new_reference()
    logger.warning("A single sign-on failed. %s Reference: %s", cause, reference)
    context = {"reason": reason, "reference": reference}
    return render(request, "accounts/refused.html", context, status=status)


def _through_provider(view: Any) -> Any:
    @translated
    @login_not_required
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        if not settings.ARENA_SSO or provider_id != "sso":
            raise Http404
        if request.GET.get("process", "login") != "login":  # allauth could also link accounts
            raise Http404
        try:
            conversation = openid.Conversation(request, provider_id)
            response: HttpResponse = view.adapter_view(conversation)(request)
        except OSError as error:  # what `requests` raises
            return _no_answer(request, error)
        return response

    return guarded


def _no_answer(request: HttpRequest, error: OSError) -> HttpResponse:
    reason = _("The sign-on provider did not answer as it should. Try again later.")
    return _refusal(request, reason, openid.cause_of(error), 502)


start = _through_provider(OAuth2LoginView)
finish = _through_provider(OAuth2CallbackView)


class CompanyAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_requests_session(self) -> Session:
        return use_company_network(super().get_requests_session())

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Runs at every sign-in, so a domain that is taken off the list shuts people out."""
        identity = identity_in(sociallogin.account.extra_data)
        if refusal := _refusal_of(request, identity):
            raise ImmediateHttpResponse(refusal)
        if not sociallogin.is_existing:
            if removal.removal_of(identity.address):
                cause = "A site admin has removed the person with this address."
                raise ImmediateHttpResponse(_refusal(request, str(removal.REFUSAL), cause))
            sociallogin.connect(request, _account_for(identity.address))
        joining.give_default_role(sociallogin.user)
        follow_claim(sociallogin.user)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: Any = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        if isinstance(exception, OSError):
            raise ImmediateHttpResponse(_no_answer(request, exception))
        if exception:
            cause = openid.cause_of(exception)
        elif "state" in extra_context:
            cause = openid.cause_in_callback(request)
        else:
            cause = "It took too long, was used twice, or began at another address than ARENA_URL."
        reason = _("The sign-in was cancelled, took too long, or was refused by the provider.")
        raise ImmediateHttpResponse(_refusal(request, reason, cause))


def _refusal_of(request: HttpRequest, identity: Identity) -> HttpResponse | None:
    """The log gets an address's domain, and not the person's part of it."""
    if not identity.address:
        reason = _("Your provider sent no email address.")
        cause = f"No email or upn claim has an address. The claims are {identity.claim_names}."
    elif identity.domain not in settings.ARENA_SSO_DOMAINS:
        reason = _("%(email)s is not in one of this site's domains.") % {"email": identity.address}
        cause = f"The domain {identity.domain!r} is not in ARENA_OIDC_DOMAINS."
    elif identity.is_marked_unverified and not settings.ARENA_SSO_TRUSTS_UNVERIFIED_EMAIL:
        reason = _("Your provider has not verified your address.")
        cause = (
            "The provider sent email_verified: false. If people cannot choose their own address "
            "there, set ARENA_OIDC_TRUST_UNVERIFIED_EMAIL=true."
        )
    elif not User.objects.exists():
        reason, cause = _("The site has no admin yet."), "The site has no admin yet."
    else:
        return None
    return _refusal(request, reason, cause)


def _account_for(address: str) -> User:
    user, is_new = User.objects.get_or_create(email=address)
    # Anyone with an invitation could have typed this address, so its password cannot be trusted.
    if is_new or not (user.is_site_admin or user.uses_single_sign_on):
        user.set_unusable_password()
        user.save(update_fields=["password"])
        for token in user.tokens.all():
            audit.note(None, "Lost an API token at their first sign-on.", by=user, token=token)
            token.delete()
    return user
