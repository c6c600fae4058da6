"""The endpoints with which an administrator manages accounts and invitations."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import serializers
from accounts.models import Invitation, User
from accounts.services import invitations, passwords, people
from accounts.services.access import require_administrator, signed_in_user


class People(generics.ListAPIView):
    """Every account. For administrators."""

    serializer_class = serializers.AccountSerializer
    queryset = User.objects.none()

    def get_queryset(self) -> QuerySet[User]:
        return people.everybody(signed_in_user(self.request))


class Person(views.APIView):
    @extend_schema(request=serializers.Standing, responses=serializers.AccountSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Deactivates or reactivates an account, or appoints or removes an administrator."""
        user = people.find(signed_in_user(request), id)
        people.set_status(signed_in_user(request), user, **serializers.Standing.read(request.data))
        return Response(serializers.AccountSerializer(user).data)


class ResetLink(views.APIView):
    @extend_schema(request=None, responses={201: serializers.ResetLinkSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Makes a link at which this person can choose a new password."""
        user = people.find(signed_in_user(request), id)
        return Response({"link": passwords.reset_link(user, request._request, signed_in_user(request))}, 201)


class Invitations(generics.ListAPIView):
    """Open invitations to create an account. For administrators."""

    serializer_class = serializers.InvitationSerializer
    queryset = Invitation.objects.none()

    def get_queryset(self) -> QuerySet[Invitation]:
        require_administrator(signed_in_user(self.request))
        return invitations.pending(None)

    @extend_schema(request=serializers.NewInvitation, responses={201: serializers.IssuedSerializer})
    def post(self, request: Request) -> Response:
        """Invites somebody to create an account."""
        email = serializers.NewInvitation.read(request.data)["email"]
        return Response(
            serializers.IssuedSerializer(invitations.invite(signed_in_user(request), email, request._request)).data, 201
        )


class OneInvitation(views.APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Withdraws an invitation."""
        invitations.withdraw(signed_in_user(request), get_object_or_404(invitations.pending(None), pk=id))
        return Response(status=204)
