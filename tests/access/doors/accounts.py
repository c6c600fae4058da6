from tests.access.doors.door import ADMINISTRATOR, ANYONE, AUTHOR, NEW_PASSWORD, SIGNED_IN, delete, get, patch, post
from tests.support.people import PASSWORD


def doors(world):
    api, person, invitation = "/api/v1/", f"people/{world.users['viewer']}/", world.account_invitation
    passwords = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    joining = {"username": "newcomer", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    return [
        get(ANYONE, "/healthz"),
        get(ANYONE, "/api/schema/"),
        get(ANYONE, "/api/docs/"),
        get(ANYONE, "/sign-in/"),
        post(ANYONE, "/sign-in/", username="outsider", password=PASSWORD),
        post(SIGNED_IN, "/sign-out/"),
        get(ANYONE, f"/join/{world.join_secret}/"),
        post(ANYONE, f"/join/{world.join_secret}/", **joining),
        get(ANYONE, "/reset/"),
        post(ANYONE, "/reset/", email="viewer@example.org"),
        get(ANYONE, f"/reset/{world.reset_secret}/"),
        post(ANYONE, f"/reset/{world.reset_secret}/", **passwords),
        get(SIGNED_IN, "/account/"),
        post(SIGNED_IN, "/account/", display_name="A name"),
        get(SIGNED_IN, "/account/password/"),
        post(SIGNED_IN, "/account/password/", old_password=PASSWORD, **passwords),
        get(SIGNED_IN, "/account/tokens/"),
        post(SIGNED_IN, "/account/tokens/", name="A token"),
        post(AUTHOR, f"/account/tokens/{world.token}/revoke/"),
        get(SIGNED_IN, "/account/audit/"),
        get(ADMINISTRATOR, "/people/"),
        post(ADMINISTRATOR, "/people/", email="new@example.org"),
        post(ADMINISTRATOR, f"/{person}", is_active="false"),
        post(ADMINISTRATOR, f"/{person}reset/"),
        post(ADMINISTRATOR, f"/people/invitations/{invitation}/withdraw/"),
        post(ANYONE, api + "sign-in/", username="outsider", password=PASSWORD, name="A token"),
        get(SIGNED_IN, api + "account/"),
        patch(SIGNED_IN, api + "account/", display_name="A name"),
        post(SIGNED_IN, api + "account/password/", old_password=PASSWORD, new_password=NEW_PASSWORD),
        get(SIGNED_IN, api + "account/tokens/"),
        post(SIGNED_IN, api + "account/tokens/", name="A token"),
        delete(AUTHOR, f"{api}account/tokens/{world.token}/"),
        get(SIGNED_IN, api + "account/audit/"),
        get(ADMINISTRATOR, api + "people/"),
        patch(ADMINISTRATOR, api + person, is_active=False),
        post(ADMINISTRATOR, f"{api}{person}reset/"),
        get(ADMINISTRATOR, api + "people/invitations/"),
        post(ADMINISTRATOR, api + "people/invitations/", email="new@example.org"),
        delete(ADMINISTRATOR, f"{api}people/invitations/{invitation}/"),
    ]
