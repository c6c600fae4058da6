"""Sends links by mail. Mail is optional and can fail, so whoever makes a link is also shown it, to pass on.

link = absolute_url(reverse("experts:link:start", args=[secret]), request)
sent = send(address, "Questions about Asia", "panels/invitation.txt", {"url": link})
report(request, address, sent)
"""

import logging
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template import Context, Engine

log = logging.getLogger(__name__)


def configured() -> bool:
    return bool(settings.EMAIL_URL)


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """`path` at the instance's public address, or failing that, at the address that `request` came to."""
    if request and not settings.PUBLIC_URL:
        return request.build_absolute_uri(path)
    return (settings.PUBLIC_URL or f"http://127.0.0.1:{settings.PORT}") + path


def send(to: str, subject: str, template: str, context: dict[str, Any]) -> bool:
    """Sends `template` as plain text, and says whether it went. Call it outside any transaction."""
    if not (to and configured()):
        return False
    body = Engine.get_default().get_template(template).render(Context(context, autoescape=False))
    try:
        send_mail(" ".join(subject.split()), body, None, [to])
    except (OSError, ValueError):
        log.exception("Mail could not be sent.")
        return False
    return True


def report(request: HttpRequest, to: str, sent: bool) -> None:
    """Says on the next page whether the mail with a link went. It says nothing if no mail was to be sent."""
    if sent:
        messages.success(request, f"The link was mailed to {to}.")
    elif to and configured():
        messages.warning(request, f"The mail to {to} could not be sent. Pass the link on yourself.")
