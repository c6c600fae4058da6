"""Shows a new invitation's link, on the People page and in a network's settings alike."""

from django.http import HttpRequest, HttpResponse

from accounts.services.invitations import VALID, Issued
from groundwork import mail
from groundwork.shown_once import show_once


def show_invitation(request: HttpRequest, address: str, issued: Issued) -> HttpResponse:
    """Redirects to `address`, which shows the link and says whether it was mailed."""
    mail.report(request, issued.invitation.email, issued.mailed)
    advice = f"It is for one person, and works once, within {VALID.days} days."
    return show_once(address, issued.link, "Invitation link", advice)
