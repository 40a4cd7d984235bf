"""What the company's OpenID Connect provider says about a person."""

import re
from dataclasses import dataclass
from typing import Any

from django.conf import settings


@dataclass(frozen=True)
class Identity:
    address: str  # Empty if the provider gave none.
    is_marked_unverified: bool
    claim_names: list[str]

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


def _userinfo_and_id_token(answers: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    userinfo, id_token = answers.get("userinfo") or {}, answers.get("id_token") or {}
    if userinfo and userinfo.get("sub") != id_token.get("sub"):
        id_token = {}  # Claims about two people are never mixed.
    return userinfo, id_token


def identity_in(answers: dict[str, Any]) -> Identity:
    """AD FS's userinfo has only `sub`, and its ID token has `upn` unless told to add `email`."""
    userinfo, id_token = _userinfo_and_id_token(answers)
    offered = [userinfo.get("email"), id_token.get("email"), id_token.get("upn")]
    address = next(filter(None, offered), "")
    if isinstance(address, list):  # AD FS sends a list when the directory has several.
        address = address[0]
    # Some providers, Microsoft's among them, do not send email_verified at all.
    verified = [str(claims.get("email_verified")).lower() for claims in (userinfo, id_token)]
    return Identity(
        address=str(address).lower() if re.fullmatch(r"\S+@\S+", str(address)) else "",
        is_marked_unverified="false" in verified,
        claim_names=sorted({*userinfo, *id_token}),
    )


@dataclass(frozen=True)
class ClaimedGroups:
    names: frozenset[str]
    is_withheld: bool  # Past 200 groups, Entra ID sends an address to ask at, and none of them.


def groups_in(answers: dict[str, Any]) -> ClaimedGroups:
    """Entra ID has them in the ID token alone, and others may have them in the userinfo alone.

    A missing claim means no groups, since Keycloak leaves it out for someone who has none.
    """
    claim, names, is_elsewhere = settings.ARENA_SSO_GROUPS_CLAIM, set(), False
    for claims in _userinfo_and_id_token(answers):
        sent = claims.get(claim)
        # A lone group may come as a string. It is not split: a name can have commas and spaces.
        values = sent if isinstance(sent, list) else [sent]
        names |= {str(each) for each in values if isinstance(each, str | int)}
        elsewhere = claims.get("_claim_names")
        is_elsewhere |= isinstance(elsewhere, dict) and claim in elsewhere
    return ClaimedGroups(frozenset(names), is_withheld=is_elsewhere and not names)
