"""Template filters and tags for text, numbers and navigation."""

from datetime import date, datetime

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext, override, pgettext

from arena.contests.models import Arena, Role, usual_reasons
from arena.text.caching import brief_cache
from arena.wording import counted, dollars, price, seconds

register = template.Library()
register.filter("counted", counted)
register.filter("dollars", dollars)
register.filter("price", price)
register.filter("seconds", seconds)


@register.filter
def markdown(text: str) -> SafeString:
    return _rendered(text, get_language(), with_previews=False)


@register.filter
def as_answer(text: str) -> SafeString:
    """Markdown with previews, which a page draws if it includes parts/previews.html."""
    return _rendered(text, get_language(), with_previews=True)


@brief_cache(megabytes=32)  # a stored text is dealt many times
def _rendered(text: str, language: str | None, *, with_previews: bool) -> SafeString:
    # Imported here: every process loads this module, and only the web server renders.
    from arena.text.masking import MASK
    from arena.text.rendering import SOURCE_LABEL, render_answer, render_markdown

    with override(language):
        mask, source_label = gettext(MASK), gettext(SOURCE_LABEL)
    if with_previews:
        return mark_safe(render_answer(text, mask, source_label))
    return mark_safe(render_markdown(text, mask))


@register.filter
def moment(when: datetime) -> SafeString:
    """A time in UTC, which the browser rewrites into the reader's own zone."""
    written = f"{when:%d %b %Y, %H:%M}" if _is_english() else date_format(when, "DATETIME_FORMAT")
    return format_html('<time datetime="{}">{} UTC</time>', when.isoformat(), written)


@register.filter
def day(when: date | str) -> str:
    when = date.fromisoformat(when) if isinstance(when, str) else when
    return f"{when.day} {when:%b %Y}" if _is_english() else date_format(when)


def _is_english() -> bool:
    """Django's English dates are American, and long for a table."""
    return get_language() == settings.LANGUAGE_CODE


@register.filter
def reason_name(reason: str) -> str:
    """A usual reason in the page's language. It is stored in English, and an admin's as typed."""
    return gettext(reason) if reason in usual_reasons() else reason


@register.filter
def reason_names(stored: str) -> str:
    return ", ".join(map(reason_name, stored.splitlines()))


@register.filter
def role_name(role: str) -> str:
    return str(Role(role).label)


@register.filter
def state_name(state: str) -> str:
    """Every vote shows it, and `get_state_display` translates all states to find one."""
    return str(Arena.State(state).label)


@register.filter
def percent(share: float) -> str:
    number = "<1" if 0 < share < 0.005 else f"{100 * share:.0f}"
    return pgettext("percentage", "%(number)s%%") % {"number": number}


@register.filter
def signed(number: float) -> str:
    return f"{round(number):+}".replace("-", "−") if round(number) else "0"


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext,
    label: str,
    page: str,
    also: str = "",
    *,
    current: bool = False,
    only_if_current: bool = False,
) -> str:
    """A link to one of an arena's pages. `also` names the other pages that light it up."""
    match = context.request.resolver_match
    is_current = current or (match is not None and match.url_name in (page, *also.split()))
    if only_if_current and not is_current:
        return ""
    return format_html(
        '<a href="{}"{}>{}</a>',
        reverse(page, args=[context["arena"].slug]),
        mark_safe(' aria-current="page"') if is_current else "",
        label,
    )


@register.simple_tag
def sso_name() -> str:
    return str(settings.ARENA_SSO)
