"""A network's members, and the invitations that would make more."""

from uuid import UUID

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.serializers import InvitationSerializer, IssuedSerializer, NewInvitation
from groundwork.api.fields import Input, Text
from networks.api.base import NetworkView
from networks.models import Role
from networks.services import members


class MemberSerializer(serializers.Serializer):
    username = serializers.CharField(source="user.username")
    name = serializers.CharField(source="user")
    role = serializers.ChoiceField(Role.choices)


class MemberRole(Input):
    role = serializers.ChoiceField(Role.choices)


class NewMember(MemberRole):
    username = Text(max_length=150)


class NetworkInvitation(MemberRole, NewInvitation):
    pass


class Members(NetworkView):
    roles = {"POST": Role.OWNER}
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """The members, with their roles."""
        return self.paged(self.page_of(members.members_of(self.network)))

    @extend_schema(request=NewMember, responses={201: MemberSerializer})
    def post(self, request: Request, network_id: UUID) -> Response:
        """Adds someone who has an account."""
        sent = NewMember.read(request.data)
        member = members.add_member(self.user, self.network, sent["username"], Role(sent["role"]))
        location = reverse("api-member", args=[network_id, member.user.username])
        return Response(MemberSerializer(member).data, 201, headers={"Location": location})


class OneMember(NetworkView):
    roles = {"PUT": Role.OWNER}
    serializer_class = MemberSerializer

    def get(self, request: Request, network_id: UUID, username: str) -> Response:
        """One member's role."""
        return Response(MemberSerializer(members.member_of(self.network, username)).data)

    @extend_schema(request=MemberRole)
    def put(self, request: Request, network_id: UUID, username: str) -> Response:
        """Changes the member's role. A network keeps at least one owner."""
        role = Role(MemberRole.read(request.data)["role"])
        return Response(MemberSerializer(members.change_role(self.user, self.network, username, role)).data)

    def delete(self, request: Request, network_id: UUID, username: str) -> Response:
        """Any member may leave, and an owner may remove anyone but the last owner."""
        members.remove_member(self.user, self.network, username)
        return Response(status=204)


class Invitations(NetworkView):
    roles = {"GET": Role.OWNER, "POST": Role.OWNER}
    serializer_class = InvitationSerializer

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """Those that are not yet accepted."""
        return self.paged(self.page_of(members.invitations_to(self.user, self.network)))

    @extend_schema(request=NetworkInvitation, responses={201: IssuedSerializer})
    def post(self, request: Request, network_id: UUID) -> Response:
        """Makes a link that adds one person, with or without an account. It is mailed where mail is configured."""
        sent = NetworkInvitation.read(request.data)
        issued = members.invite(self.user, self.network, Role(sent["role"]), sent["email"], request._request)
        return Response(IssuedSerializer(issued).data, 201)


class OneInvitation(NetworkView):
    roles = {"DELETE": Role.OWNER}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, network_id: UUID, invitation_id: UUID) -> Response:
        """Withdraws the invitation."""
        members.withdraw_invitation(self.user, self.network, invitation_id)
        return Response(status=204)
