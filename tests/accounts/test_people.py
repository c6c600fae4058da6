def test_deactivating_ends_sessions_and_tokens(administrator, owner, api, client):
    script = api(owner)
    client.force_login(owner)
    assert api(administrator).patch(f"/api/v1/people/{owner.pk}/", {"is_active": False}).status_code == 200
    assert script.get("/api/v1/account/").status_code == client.get("/api/v1/account/").status_code == 401


def test_the_last_administrator_stays(administrator, owner, client):
    client.force_login(administrator)
    assert client.post(f"/people/{administrator.pk}/", {"is_administrator": "false"}).status_code == 400
    client.post(f"/people/{owner.pk}/", {"is_administrator": "true"})
    assert client.post(f"/people/{administrator.pk}/", {"is_administrator": "false"}).status_code == 302


def test_nobody_promotes_themselves(owner, api):
    assert api(owner).patch(f"/api/v1/people/{owner.pk}/", {"is_administrator": True}).status_code == 403
    assert api(owner).patch("/api/v1/account/", {"is_administrator": True}).status_code == 400
    assert api(owner).patch("/api/v1/account/", {"display_name": "The owner"}).json()["display_name"] == "The owner"


def test_the_audit_log_shows_ones_own_account_and_no_network(administrator, owner, network, api, client):
    client.force_login(owner)

    def log(user):
        return {
            (entry["actor"], entry["action"]) for entry in api(user).get("/api/v1/account/audit/").json()["results"]
        }

    own = {("owner", "signed in"), ("owner", "created an API token")}
    assert log(owner) == own
    assert log(administrator) == own | {("administrator", "created an API token")}
    assert "Signed in" in client.get("/account/audit/").text


def test_the_profile_page_saves_the_name_and_the_address(client, owner):
    client.force_login(owner)
    client.post("/account/", {"display_name": "A new name", "email": "moved@example.org"})
    owner.refresh_from_db()
    assert (owner.display_name, owner.email) == ("A new name", "moved@example.org")
