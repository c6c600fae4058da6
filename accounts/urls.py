from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.pages import account, administration, entry

app_name = "accounts"
urlpatterns = [
    path("sign-in/", entry.sign_in, name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("join/<secret>/", entry.join, name="join"),
    path("reset/", entry.forgotten, name="forgotten"),
    path("reset/<secret>/", entry.reset, name="reset"),
    path("account/", account.profile, name="settings"),
    path("account/password/", account.password, name="password"),
    path("account/tokens/", account.token_list, name="tokens"),
    path("account/tokens/<uuid:id>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/audit/", account.audit_log, name="audit"),
    path("people/", administration.people_list, name="people"),
    path("people/<int:id>/", administration.set_standing, name="set-standing"),
    path("people/<int:id>/reset/", administration.reset_link, name="reset-link"),
    path("people/invitations/<uuid:id>/withdraw/", administration.withdraw, name="withdraw"),
]
