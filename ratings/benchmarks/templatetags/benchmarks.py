from urllib.parse import urlencode

from django import template
from django.urls import reverse

from ratings.benchmarks.protocols import protocol_name
from ratings.benchmarks.sentences import figure, span

register = template.Library()
register.filter("figure", figure)
register.filter("to", span)
register.filter("protocol_name", protocol_name)


@register.filter
def score(fraction: float) -> str:
    return f"{fraction:.1%}".replace("-", "−")


@register.filter
def precise(number: float | None) -> str:
    return "–" if number is None else f"{round(number, 3) + 0:.3f}".replace("-", "−")


@register.simple_tag(takes_context=True)
def benchmarks_url(context: template.Context, page: str, **query: str) -> str:
    """The address of one of these pages, under the protocol that is being looked at."""
    if len(context["protocols"]) > 1:
        query = {"protocol": context["result"].protocol, **query}
    address = reverse(page, args=[context["arena"].slug])
    return f"{address}?{urlencode(query)}" if query else address
