"""The product's URLs, and views that do nothing but exercise the plumbing."""

from django.db import OperationalError, transaction
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.services import audit
from bayeskeep.urls import handler400, handler403, handler404, handler500  # noqa: F401
from bayeskeep.urls import urlpatterns as product
from groundwork.api.fields import Flag, Input, Integer, Number, Shaped, Text
from groundwork.errors import Conflict, Error, Stale, TooLarge
from groundwork.revisions import advance, if_match
from groundwork.shapes import Shape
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
    number = Number(required=False)
    count = Integer(required=False)
    flag = Flag(required=False)
    text = Text(required=False)
    points = Shaped(list[Point], required=False)


class Echo(APIView):
    @extend_schema(request=Things, responses=Things)
    def post(self, request):
        return Response(Things.read(request.data))


class Upload(APIView):
    parser_classes = [MultiPartParser]

    def post(self, request):
        audit.record(request.user, "uploaded")
        return Response({"text": request.FILES["file"].read().decode()}, 201)


class Edit(APIView):
    @transaction.atomic
    def patch(self, request):
        network = Network.objects.get()
        advance(network, if_match(request))
        return Response({"revision": network.revision})


def fail(request, fault):
    raise FAULTS[fault]


class Fail(APIView):
    def get(self, request, fault):
        fail(request, fault)


echo = path("api/echo/", Echo.as_view())
urlpatterns = [
    echo,
    path("api/upload/", Upload.as_view()),
    path("api/edit/", Edit.as_view()),
    path("api/fail/<fault>/", Fail.as_view()),
    path("fail/<fault>/", fail),
    *product,
]
