import pytest
from drf_spectacular.generators import SchemaGenerator

from groundwork import limits
from tests.groundwork.urls import echo, halves

pytestmark = pytest.mark.urls("tests.groundwork.urls")


@pytest.fixture
def rest(api, owner):
    client = api(owner)
    client.raise_request_exception = False
    return client


def refusal(response):
    error = response.json()["error"]
    assert list(error) == ["code", "message", "detail"]
    return response.status_code, error["code"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("error", (400, "refused")),
        ("stale", (409, "stale")),
        ("conflict", (409, "conflict")),
        ("large", (413, "too_large")),
        ("away", (503, "unavailable")),
        ("full", (503, "disk_full")),
        ("bug", (500, "server_error")),
    ],
)
@pytest.mark.parametrize("view", ["fail", "fail-late"])
def test_whatever_a_view_raises_has_one_shape(rest, view, fault, expected):
    response = rest.get(f"/api/{view}/{fault}/")
    assert refusal(response) == expected
    assert "private" not in response.text


def test_so_has_whatever_never_reaches_a_view(rest, client):
    assert refusal(rest.get("/api/v1/nothing/")) == (404, "not_found")
    assert refusal(rest.post("/api/echo")) == (404, "not_found")
    assert refusal(rest.get("/api/echo/")) == (405, "method_not_allowed")
    assert refusal(rest.get("/api/v1/jobs/?limit=%00")) == (400, "malformed")
    assert refusal(rest.post("/api/echo/", "a", content_type="text/plain")) == (415, "unsupported_media_type")
    assert refusal(rest.post("/api/echo/", {}, CONTENT_LENGTH=str(2 * limits.UPLOAD_BYTES))) == (413, "too_large")
    assert refusal(client.get("/api/v1/jobs/")) == (401, "unauthenticated")
    assert refusal(client.get("/api/v1/jobs/", headers={"Host": "elsewhere.example"})) == (400, "malformed")


@pytest.mark.parametrize(
    "body",
    ["{", '{"number": NaN}', r'{"points": "\u0000"}', r'{"points": "\ud800"}', b"\xff"],
    ids=range(5),
)
def test_malformed_json(rest, body):
    assert refusal(rest.post("/api/echo/", body, content_type="application/json")) == (400, "malformed")


@pytest.mark.parametrize(
    "pair",
    ['"number": true', '"number": "1"', '"number": 1e999', '"count": 1.5', '"flag": 1', '"text": 1', '"numbr": 1'],
)
def test_fields_are_strict_and_name_the_place(rest, pair):
    response = rest.post("/api/echo/", f"{{{pair}}}", content_type="application/json")
    assert refusal(response) == (400, "invalid")
    assert list(response.json()["error"]["detail"]["fields"]) == [pair.split('"')[1]]


def test_every_fault_is_named_in_plain_words(rest):
    def fields(body):
        return rest.post("/api/echo/", body).json()["error"]["detail"]["fields"]

    assert fields({"numbr": 1}) == {"numbr": 'There is no such key. Did you mean "number"?'}
    assert fields({"count": None, "text": " ", "points": None}) == {
        "count": "This should be a whole number.",
        "text": "This should have at least 1 character.",
        "points": "This cannot be null.",
    }


def test_a_query_string_is_converted_and_a_list_is_paged_as_the_schema_says(rest):
    page = rest.get("/api/halves/?end=5&limit=2&offset=1").json()
    assert (page["count"], page["results"]) == (5, [{"half": 0.5}, {"half": 1}])
    assert rest.get("/api/halves/?end=").json()["count"] == 3
    assert refusal(rest.get("/api/halves/?end=many")) == (400, "invalid")
    schema = SchemaGenerator(patterns=[halves]).get_schema(public=True)
    assert [found["name"] for found in schema["paths"]["/api/halves/"]["get"]["parameters"]] == [
        "end",
        "limit",
        "offset",
    ]
    assert schema["components"]["schemas"]["Page_Halves_"]["required"] == list(page)


def test_good_values_pass(rest):
    body = {"number": 1, "count": 2, "flag": False, "text": r"\u0000", "points": [{"x": 1}]}
    assert rest.post("/api/echo/", body).json() == body


def test_a_stale_update_is_refused(rest, network):
    assert rest.patch("/api/edit/", headers={"If-Match": '"1"'})["ETag"] == '"2"'
    assert refusal(rest.patch("/api/edit/", headers={"If-Match": '"1"'})) == (409, "stale")
    assert refusal(rest.patch("/api/edit/", headers={"If-Match": "soon"})) == (400, "refused")
    assert rest.patch("/api/edit/").json() == {"revision": 3}


def test_one_user_past_the_rate_does_not_hold_up_another(api, owner, engineer, settings, monkeypatch):
    settings.REQUESTS_PER_MINUTE = 2
    monkeypatch.setattr("groundwork.rate_limit.monotonic", lambda: 0)
    first, second = api(owner), api(engineer)
    assert first.get("/api/v1/jobs/").status_code == first.get("/api/v1/jobs/").status_code == 200
    response = first.get("/api/v1/jobs/")
    assert (*refusal(response), response["Retry-After"]) == (429, "throttled", "30")
    second.handler = first.handler
    assert second.get("/api/v1/jobs/").status_code == 200


def test_the_schema_knows_shapes_errors_and_retries():
    schema = SchemaGenerator(patterns=[echo]).get_schema(public=True)
    operation, components = schema["paths"]["/api/echo/"]["post"], schema["components"]["schemas"]
    assert components["Things"]["properties"]["points"]["items"] == {"$ref": "#/components/schemas/Point"}
    assert components["Things"]["additionalProperties"] is components["Point"]["additionalProperties"] is False
    assert {"400", "401", "429"} < set(operation["responses"])
    assert [parameter["name"] for parameter in operation["parameters"]] == ["Idempotency-Key"]
