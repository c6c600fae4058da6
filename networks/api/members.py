"""The endpoints for a network's members, and for the invitations that would make more."""

from typing import Annotated
from uuid import UUID

from django.urls import reverse

from accounts.api.shapes import Invitation, IssuedInvitation, NewInvitation, Username
from groundwork.api import Created, From, Input, Page, Reply
from networks.api.base import NetworkView
from networks.models import Role
from networks.services import members


class Member(Reply):
    username: Annotated[str, From("user.username")]
    name: Annotated[str, From(lambda member: str(member.user))]
    role: Role


class MemberRole(Input):
    role: Role


class NewMember(MemberRole):
    username: Username


class NetworkInvitation(MemberRole, NewInvitation):
    """An invitation to take a role in the network."""


class Members(NetworkView):
    roles = {"POST": Role.OWNER}

    def get(self) -> Page[Member]:
        """The members, with their roles."""
        return self.page(members.members_of(self.network), Member.of)

    def post(self, body: NewMember) -> Created[Member]:
        """Adds someone who has an account."""
        member = members.add_member(self.user, self.network, body.username, body.role)
        self.headers["Location"] = reverse("api-member", args=[self.network.pk, member.user.username])
        return Member.of(member)


class OneMember(NetworkView):
    roles = {"PUT": Role.OWNER, "DELETE": Role.VIEWER}

    def get(self, username: str) -> Member:
        """One member's role."""
        return Member.of(members.member_of(self.network, username))

    def put(self, username: str, body: MemberRole) -> Member:
        """Changes the member's role. A network keeps at least one owner."""
        return Member.of(members.change_role(self.user, self.network, username, body.role))

    def delete(self, username: str) -> None:
        """Any member may leave, and an owner may remove anyone but the last owner."""
        members.remove_member(self.user, self.network, username)


class Invitations(NetworkView):
    roles = {"GET": Role.OWNER, "POST": Role.OWNER}

    def get(self) -> Page[Invitation]:
        """Those that are not yet accepted."""
        return self.page(members.invitations_to(self.user, self.network), Invitation.of)

    def post(self, body: NetworkInvitation) -> Created[IssuedInvitation]:
        """Makes a link that adds one person, with or without an account. It is mailed where mail is configured."""
        issued = members.invite(self.user, self.network, body.role, body.email, self.request._request)
        return IssuedInvitation.of(issued)


class OneInvitation(NetworkView):
    roles = {"DELETE": Role.OWNER}

    def delete(self, invitation_id: UUID) -> None:
        """Withdraws the invitation."""
        members.withdraw_invitation(self.user, self.network, invitation_id)
