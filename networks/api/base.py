"""What the endpoints under /networks/{network_id}/ share."""

from collections.abc import Sequence
from typing import Any

from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from accounts.services.access import signed_in_user
from groundwork.api.fields import Input, Integer, Text
from networks.models import Network, Role, Version
from networks.services.access import network_for, version_of


def name_field(**options: Any) -> Text:
    """A node's or an outcome's name, in which spaces count."""
    return Text(trim_whitespace=False, **options)


class VersionChoice(Input):
    version = Integer(min_value=1, required=False, help_text="A version's number. By default, the latest.")


class NetworkView(generics.GenericAPIView):
    """Finds the network before anything else, so that an outsider gets 404 and too low a role 403 whatever the body."""

    roles: dict[str, Role] = {}
    """The role for each HTTP method that needs more than a viewer. The services check too."""
    user: User
    network: Network

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.user = signed_in_user(request)
        role = self.roles.get("GET" if request.method == "HEAD" else request.method or "", Role.VIEWER)
        self.network = network_for(self.user, kwargs["network_id"], role)

    def version_in(self, asked: dict[str, Any]) -> Version:
        return version_of(self.network, asked.get("version"))

    def page_of(self, items: Any) -> Sequence[Any]:
        return self.paginate_queryset(items) or []

    def paged(self, page: Sequence[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(page, many=True).data)
