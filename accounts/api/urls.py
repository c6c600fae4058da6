"""The REST addresses of accounts."""

from django.urls import path

from accounts.api import administration, own_account

urlpatterns = [
    path("sign-in/", own_account.SignIn.as_view()),
    path("account/", own_account.OwnAccount.as_view()),
    path("account/password/", own_account.Password.as_view()),
    path("account/tokens/", own_account.Tokens.as_view()),
    path("account/tokens/<uuid:id>/", own_account.OneToken.as_view()),
    path("account/audit/", own_account.AuditLog.as_view()),
    path("people/", administration.People.as_view()),
    path("people/<int:id>/", administration.Person.as_view()),
    path("people/<int:id>/reset/", administration.PasswordReset.as_view()),
    path("people/invitations/", administration.Invitations.as_view()),
    path("people/invitations/<uuid:id>/", administration.OneInvitation.as_view()),
]
