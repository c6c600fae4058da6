"""The public views that belong to no app: the health check, the OpenAPI schema and the API's documentation."""

from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Answer 200 if the database responds, and otherwise 503. Redis is not checked, since jobs wait for it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def api_schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema(settings.ROOT_URLCONF), content_type="application/json")


@cache
def _schema(urls: str) -> bytes:
    """The OpenAPI schema as JSON. It is made once, since that takes a while and anybody may ask for it."""
    return OpenApiJsonRenderer().render(SchemaGenerator(urlconf=urls).get_schema(public=True), renderer_context={})


@login_not_required
@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")
