from django.urls import path

from accounts.api import account, administration

urlpatterns = [
    path("sign-in/", account.SignIn.as_view()),
    path("account/", account.Account.as_view()),
    path("account/password/", account.Password.as_view()),
    path("account/tokens/", account.Tokens.as_view()),
    path("account/tokens/<uuid:id>/", account.OneToken.as_view()),
    path("account/audit/", account.AuditLog.as_view()),
    path("people/", administration.People.as_view()),
    path("people/<int:id>/", administration.Person.as_view()),
    path("people/<int:id>/reset/", administration.ResetLink.as_view()),
    path("people/invitations/", administration.Invitations.as_view()),
    path("people/invitations/<uuid:id>/", administration.OneInvitation.as_view()),
]
