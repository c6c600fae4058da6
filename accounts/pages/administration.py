"""The administrator's page of people."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts import invitations, passwords, people
from accounts.access import acting
from accounts.forms import InvitationForm
from groundwork.forms import posted


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def people_list(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        return _people(request, issued=invitations.invite(acting(request), form.cleaned_data["email"], request))
    return _people(request, form=form)


@never_cache
@require_POST
def reset_link(request: HttpRequest, id: int) -> HttpResponse:
    user = people.find(acting(request), id)
    return _people(request, reset_for=user, reset_link=passwords.reset_link(user, request, acting(request)))


@require_POST
def set_standing(request: HttpRequest, id: int) -> HttpResponse:
    user = people.find(acting(request), id)
    standing = {key: request.POST[key] == "true" for key in ("is_active", "is_administrator") if key in request.POST}
    people.set_standing(acting(request), user, **standing)
    messages.success(request, f"The account of {user} is changed.")
    return redirect("accounts:settings" if user == request.user else "accounts:people")


@require_POST
def withdraw(request: HttpRequest, id: UUID) -> HttpResponse:
    invitations.withdraw(acting(request), get_object_or_404(invitations.pending(None), pk=id))
    messages.success(request, "The invitation is withdrawn.")
    return redirect("accounts:people")


def _people(request: HttpRequest, **context: object) -> HttpResponse:
    lists = {"people": people.everybody(acting(request)), "invitations": invitations.pending(None)}
    return render(request, "accounts/people.html", {"form": InvitationForm(), **lists, **context})
