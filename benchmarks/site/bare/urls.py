from django.db import connection
from django.http import HttpResponse
from django.urls import path

from arena import urls
from arena.web import Request


def bare(request: Request, slug: str) -> HttpResponse:
    """Outside a transaction, the INSERT is committed at once."""
    with connection.cursor() as cursor:
        values = [request.user.pk, request.POST["choice"]]
        cursor.execute("INSERT INTO bare (voter_id, choice) VALUES (%s, %s)", values)
    return HttpResponse("Stored.")


def create_table() -> None:
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE bare (voter_id bigint, choice text)")


urlpatterns = [path("arenas/<slug>/bare/", bare), *urls.urlpatterns]
