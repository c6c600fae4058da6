"""The pages for signing in, joining and resetting a password. A GET uses no link up: mail scanners open them."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.pages.forms import TAKEN, ForgottenForm, JoinForm, ResetForm, SignInForm
from accounts.services import invitations, passwords
from accounts.services.access import signed_in_user
from groundwork import mail
from groundwork.forms import posted

MAIL_TRIED = (
    "If an account has that address, we have tried to mail it a link. "
    "Should none arrive, try again, or ask an administrator to make you one."
)

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html",
    http_method_names=["get", "head", "post"],
    authentication_form=SignInForm,
    extra_context={"has_accounts": User.objects.exists},
)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if request.user.is_authenticated and request.method == "POST":
        invitations.accept(invitation, signed_in_user(request))
        messages.success(request, f"You have joined {invitation.network_name}.")
        return redirect("/")
    form = JoinForm(posted(request), initial={"email": invitation.email})
    if form.is_valid():
        user = form.save(commit=False)
        try:
            invitations.accept(invitation, user)
        except IntegrityError:
            form.add_error("username", TAKEN)
        else:
            return _enter(request, user)
    obstacle = request.user.is_authenticated and invitations.obstacle(invitation, signed_in_user(request))
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation, "obstacle": obstacle})


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if mail.configured() and form.is_valid():
        passwords.mail_reset_links(form.cleaned_data["email"], request)
        messages.info(request, MAIL_TRIED)
        return redirect("accounts:login")
    return render(request, "accounts/forgotten.html", {"form": form, "has_mail": mail.configured()})


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def reset(request: HttpRequest, secret: str) -> HttpResponse:
    link = passwords.find(secret)
    form = ResetForm(link.user, posted(request))
    if form.is_valid():
        passwords.reset(link, form.cleaned_data["new_password1"])
        messages.success(request, "Your new password is set.")
        return _enter(request, link.user)
    return render(request, "accounts/reset.html", {"form": form})


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("/")
