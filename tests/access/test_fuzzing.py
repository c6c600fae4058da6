"""Schemathesis makes requests from the schema, valid and not. Real ids and names get them past the first check."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.access.callers import undone
from tests.access.doors import doors
from tests.access.doors.door import File

pytestmark = pytest.mark.slow

EXAMPLES = 3


@pytest.fixture
def schema(client, monkeypatch):
    # Outside the test client, a request would close the connection that holds the test's transaction.
    for signal in (request_started, request_finished):
        monkeypatch.setattr(signal, "receivers", [r for r in signal.receivers if r[1]() is not close_old_connections])
    return schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())


def fuzz(operation, door, authorization):
    known = {key: value for key, value in door.data.items() if not isinstance(value, File)}
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
    ]

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(case=cases, random=st.randoms())
    def check(case, random):
        case.path_parameters = {key: str(value) for key, value in door.match.kwargs.items()}
        case.query = (case.query or {}) | {key: value for key, value in door.query.items() if random.random() < 0.7}
        if isinstance(case.body, dict):
            case.body |= {key: value for key, value in known.items() if random.random() < 0.7}
        with undone():
            response = case.call(headers={"Authorization": authorization, "Host": "localhost"})
        case.validate_response(response, checks=schemathesis.checks.CHECKS.get_by_names(checks))

    check()


def test_no_request_causes_a_server_error_or_breaks_the_schema(world, callers, schema, subtests):
    schemathesis.checks.load_all_checks()
    for door in {str(door): door for door in doors(world) if door.path.startswith("/api/v1/")}.values():
        with subtests.test(str(door)):
            operation = schema.find_operation_by_path(door.method, door.path)
            fuzz(operation, door, callers.entitled(door).authorization)
