"""The Settings tab: a network's details, its members, its audit trail, and deleting it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.pages.invitation_links import show_invitation
from accounts.services import invitations
from groundwork import mail
from groundwork.downloads import download
from groundwork.errors import Error, Stale
from groundwork.forms import Serial, refusals_in
from groundwork.limits import NAME_LENGTH
from groundwork.paging import requested_page
from networks.models import SUBJECT_LENGTH, Role
from networks.pages.visits import Visit, visit_to
from networks.services import members, network_details

OPEN_INVITATIONS = "A new account could use the invitations still open. Withdraw any whose link they may have."
ENDED_INVITATIONS = "The invitations without an address have ended too. Make new ones for those who have yet to join."


class DetailsForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    subject = forms.CharField(
        max_length=SUBJECT_LENGTH, help_text="What experts count, in the plural: “Of 100 patients who…”."
    )


class EditForm(DetailsForm):
    revision = Serial(widget=forms.HiddenInput)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.ENGINEER)


class PersonForm(forms.Form):
    username = forms.CharField(max_length=150)


class MemberForm(PersonForm, RoleForm):
    field_order = ["username", "role"]


class InvitationForm(RoleForm):
    email = forms.EmailField(required=False)
    field_order = ["email", "role"]


class DeletionForm(forms.Form):
    confirmation = forms.CharField(label="Type the network’s name to confirm")


@require_safe
def index(request: HttpRequest, network_id: UUID) -> HttpResponse:
    return _page(visit_to(request, network_id))


@require_POST
def edit(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.ENGINEER)
    form = EditForm(request.POST.copy())
    if form.is_valid():
        try:
            network_details.edit_details(visit.user, visit.network, **form.cleaned_data)
            return _done(visit, "The details are saved.")
        except Stale:
            now = visit.network
            theirs = f"the name “{now.name}”, the subject “{now.subject}” and the description “{now.description}”"
            form.add_error(None, f"Somebody else has saved {theirs} meanwhile. Save again to replace those with yours.")
            form.data["revision"] = now.revision  # type: ignore[index]
        except Error as error:
            form.add_error(None, str(error))
    return _page(visit, form=form)


@require_POST
def add_member(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.OWNER)
    form = MemberForm(request.POST, auto_id="member_%s")
    if form.is_valid():
        with refusals_in(form, "username"):
            return _done(visit, f"Added {members.add_member(visit.user, visit.network, **form.cleaned_data)}.")
    return _page(visit, member_form=form)


@require_POST
def change_role(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.OWNER)
    form = MemberForm(request.POST)
    if form.is_valid():
        with refusals_in(form), _noting_ended_invitations(visit):
            member = members.change_role(visit.user, visit.network, **form.cleaned_data)
            return _done(visit, f"The role of {member.user} is now {member.role}.")
    return _page(visit, role_errors=form.errors)


@require_POST
def remove_member(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id)
    form = PersonForm(request.POST)
    form.full_clean()
    with refusals_in(form), _noting_ended_invitations(visit):
        members.remove_member(visit.user, visit.network, form.cleaned_data.get("username", ""))
        if visit.role:
            if members.invitations_to(visit.user, visit.network).exists():
                messages.warning(request, OPEN_INVITATIONS)
            return _done(visit, "The member is removed.")
        messages.success(request, f"You have left {visit.network}.")
        return redirect("networks:list")
    return _page(visit, role_errors=form.errors)


@require_POST
def invite(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.OWNER)
    form = InvitationForm(request.POST, auto_id="invitation_%s")
    if form.is_valid():
        issued = members.invite(visit.user, visit.network, request=request, **form.cleaned_data)
        return show_invitation(request, reverse("networks:settings", args=[network_id]), issued)
    return _page(visit, invitation_form=form)


@require_POST
def withdraw_invitation(request: HttpRequest, network_id: UUID, invitation_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.OWNER)
    members.withdraw_invitation(visit.user, visit.network, invitation_id)
    return _done(visit, "The invitation is withdrawn.")


@require_POST
def delete(request: HttpRequest, network_id: UUID) -> HttpResponse:
    visit = visit_to(request, network_id, Role.OWNER)
    form = DeletionForm(request.POST)
    if form.is_valid():
        with refusals_in(form, "confirmation"):
            network_details.delete_network(visit.user, visit.network, form.cleaned_data["confirmation"])
            messages.success(request, f"{visit.network} is deleted.")
            return redirect("networks:list")
    return _page(visit, deletion_form=form)


@require_safe
def trail(request: HttpRequest, network_id: UUID) -> HttpResponseBase:
    visit = visit_to(request, network_id, Role.ENGINEER)
    if "format" in request.GET:
        return download(*network_details.trail_file(visit.user, visit.network, request.GET["format"]))
    page = requested_page(request, network_details.trail(visit.user, visit.network))
    return visit.render("settings/trail", page=page)


@contextmanager
def _noting_ended_invitations(visit: Visit) -> Iterator[None]:
    """Tells the user if the block ends the network's invitations that have no address."""
    unaddressed = invitations.pending(visit.network.pk).filter(email="")
    were_open = unaddressed.exists()
    yield
    if were_open and not unaddressed.exists() and visit.is_owner:
        messages.warning(visit.request, ENDED_INVITATIONS)


def _done(visit: Visit, message: str) -> HttpResponse:
    messages.success(visit.request, message)
    return redirect("networks:settings", visit.network.pk)


def _page(visit: Visit, **sent: Any) -> HttpResponse:
    """Renders the Settings tab, with any form that was `sent` and refused in place of the blank one."""
    blank = {
        "form": EditForm(initial=vars(visit.network)),
        "member_form": MemberForm(auto_id="member_%s"),
        "invitation_form": InvitationForm(auto_id="invitation_%s"),
        "deletion_form": DeletionForm(),
        "members": members.members_of(visit.network),
        "roles": Role.choices,
        "invitations": visit.is_owner and members.invitations_to(visit.user, visit.network),
        "sends_mail": mail.configured(),
    }
    return visit.render("settings/page", 200, **blank | sent)
