"""API keys and other secrets at rest. The encryption key is kept outside the database."""

import base64
import hashlib
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from django.conf import settings

from arena.errors import UserError

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

MAX_KEY_CHARS = 4000


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet  # not at the start: it is large

    digest = hashlib.sha256(settings.ARENA_ENCRYPTION_KEY.encode()).digest()
    return Fernet(base64.urlsafe_b64encode(digest))


def check_key(key: str) -> None:
    if len(key) > MAX_KEY_CHARS or not (key.isascii() and key.isprintable()) or " " in key:
        raise UserError("That key has spaces or characters that no key has. Copy it again.")


def encrypt(key: str) -> str:
    key = key.strip()
    check_key(key)
    return _cipher().encrypt(key.encode()).decode() if key else ""


def decrypt(encrypted: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(encrypted).decode() if encrypted else ""
    except InvalidToken:
        raise UserError(
            "The endpoint's secrets cannot be read, because the installation's encryption key has "
            "changed. A site admin must enter the key again, or its headers or credentials."
        ) from None


def encrypt_json(secrets: Mapping[str, str]) -> str:
    return _cipher().encrypt(json.dumps(secrets).encode()).decode() if secrets else ""


def decrypt_json(encrypted: str) -> dict[str, str]:
    secrets: dict[str, str] = json.loads(decrypt(encrypted) or "{}")
    return secrets
