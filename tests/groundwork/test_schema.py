from io import StringIO

from django.core.management import call_command


def test_the_schema_is_public_and_valid_and_nothing_in_it_is_guessed(client):
    assert client.get("/api/schema/").json()["openapi"] == "3.1.0"
    call_command("spectacular", validate=True, fail_on_warn=True, stdout=StringIO())
