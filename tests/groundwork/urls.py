"""The product's URLs, and views that do nothing but exercise the plumbing."""

from typing import Annotated, Any

from django.db import OperationalError, transaction
from django.urls import path
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.services import audit
from bayeskeep.urls import handler400, handler403, handler404, handler500  # noqa: F401
from bayeskeep.urls import urlpatterns as product
from groundwork.api import Filled, Flag, From, Input, Integer, Page, Reply, as_is, optional
from groundwork.api.endpoint import Endpoint
from groundwork.api.headers import if_match
from groundwork.errors import Conflict, Error, Stale, TooLarge
from groundwork.revisions import advance
from groundwork.shapes import Number, Shape
from networks.models import Network

FAULTS = {
    "error": Error("No <b>node</b>."),
    "stale": Stale("It moved."),
    "conflict": Conflict("They clash.", ["A"]),
    "large": TooLarge("Too many."),
    "away": OperationalError("connection refused"),
    "full": OSError(28, "No space left on device"),
    "bug": KeyError("private"),
}


class Point(Shape):
    x: float


class Things(Input):
    number: Number = optional()
    count: Integer = optional()
    flag: Flag = optional()
    text: Filled = optional()
    points: Annotated[Any, as_is(list[Point])] = optional()


class Echo(Endpoint):
    def post(self, body: Things) -> Things:
        return body


class Halves(Reply):
    half: Annotated[float, From(lambda number: number / 2)]


class Range(Input):
    end: Integer = 3


class Halving(Endpoint):
    def get(self, query: Range) -> Page[Halves]:
        return self.page(range(query.end), Halves.of)


class Inner(Reply):
    value: Annotated[int, From(lambda fault: fail(None, fault))]


class Outer(Reply):
    inner: Inner


class FailWhileReplying(Endpoint):
    def get(self, fault: str) -> Outer:
        return Outer(inner=fault)


class Upload(APIView):
    schema = None
    parser_classes = [MultiPartParser]

    def post(self, request):
        audit.record(request.user, "uploaded")
        return Response({"text": request.FILES["file"].read().decode()}, 201)


class Edit(APIView):
    schema = None

    @transaction.atomic
    def patch(self, request):
        network = Network.objects.get()
        advance(network, if_match(request))
        return Response({"revision": network.revision})


def fail(request, fault):
    raise FAULTS[fault]


class Fail(APIView):
    schema = None

    def get(self, request, fault):
        fail(request, fault)


echo = path("api/echo/", Echo.as_view())
halves = path("api/halves/", Halving.as_view())
urlpatterns = [
    echo,
    halves,
    path("api/fail-late/<fault>/", FailWhileReplying.as_view()),
    path("api/upload/", Upload.as_view()),
    path("api/edit/", Edit.as_view()),
    path("api/fail/<fault>/", Fail.as_view()),
    path("fail/<fault>/", fail),
    *product,
]
