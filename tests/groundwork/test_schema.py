from io import StringIO

from django.core.management import call_command


def test_the_schema_is_public_and_valid_and_nothing_in_it_is_guessed(client):
    assert client.get("/api/schema/").json()["openapi"] == "3.1.0"
    call_command("spectacular", validate=True, fail_on_warn=True, stdout=StringIO())


def test_every_call_is_described_in_its_own_words(client):
    paths = client.get("/api/schema/").json()["paths"]
    descriptions = [call.get("description") for calls in paths.values() for call in calls.values()]
    assert all(descriptions)
    # An assignment's calls exist twice, for its link and for members. More often means a base class's docstring.
    assert max(map(descriptions.count, descriptions)) <= 2
