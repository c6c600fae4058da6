"""The page on which an administrator invites people, deactivates accounts and makes links to reset passwords."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from accounts.pages.forms import InvitationForm
from accounts.pages.invitation_links import show_invitation
from accounts.services import invitations, passwords, people
from accounts.services.access import signed_in_user
from groundwork.forms import posted
from groundwork.shown_once import show_once


@require_http_methods(["GET", "HEAD", "POST"])
def people_list(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        issued = invitations.invite(signed_in_user(request), form.cleaned_data["email"], request)
        return show_invitation(request, request.path, issued)
    context = {
        "form": form,
        "people": people.everybody(signed_in_user(request)),
        "invitations": invitations.pending(None),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def reset_link(request: HttpRequest, id: int) -> HttpResponse:
    user = people.find(signed_in_user(request), id)
    link = passwords.reset_link(user, request, signed_in_user(request))
    label = f"Link to reset the password of {user.username}"
    return show_once(reverse("accounts:people"), link, label, "It works once, within a day.")


@require_POST
def set_status(request: HttpRequest, id: int) -> HttpResponse:
    user = people.find(signed_in_user(request), id)
    status = {key: request.POST[key] == "true" for key in ("is_active", "is_administrator") if key in request.POST}
    people.set_status(signed_in_user(request), user, **status)
    messages.success(request, f"The account of {user} is changed.")
    return redirect("accounts:settings" if user == request.user else "accounts:people")


@require_POST
def withdraw(request: HttpRequest, id: UUID) -> HttpResponse:
    invitations.withdraw(signed_in_user(request), get_object_or_404(invitations.pending(None), pk=id))
    messages.success(request, "The invitation is withdrawn.")
    return redirect("accounts:people")
