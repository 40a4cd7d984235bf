"""Django's database sessions and allauth's backend, with the lookups that every request makes."""

from typing import Any

from allauth.account import auth_backends
from django.contrib.messages.storage.session import SessionStorage
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from arena import sql
from arena.accounts.models import User

_SESSION = """
    SELECT session_data FROM django_session WHERE session_key = %(key)s AND expire_date > %(now)s
"""
_USER = f"SELECT {sql.columns(User)} FROM accounts_user WHERE id = %s"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for (stored,) in sql.rows(_SESSION, key=self.session_key, now=timezone.now()):
            return self.decode(stored)
        return super().load()  # which also forgets the key


def forget_unread_messages() -> None:
    """Remove from every session what the next page would have said. Nobody is signed out."""
    store = SessionStore()
    for key, stored in list(Session.objects.values_list("session_key", "session_data")):
        data = store.decode(stored)
        if data.pop(SessionStorage.session_key, None):
            unchanged = Session.objects.filter(session_key=key, session_data=stored)
            unchanged.update(session_data=store.encode(data))


class AuthenticationBackend(auth_backends.AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        user = next(iter(User.objects.raw(_USER, [user_id])), None)
        return user if user and self.user_can_authenticate(user) else None
