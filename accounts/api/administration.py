"""The endpoints with which an administrator manages accounts and invitations."""

from uuid import UUID

from django.shortcuts import get_object_or_404

from accounts.api.shapes import Account, Invitation, IssuedInvitation, NewInvitation
from accounts.services import invitations, passwords, people
from accounts.services.access import require_administrator
from groundwork.api import Created, Flag, Input, Page, Reply, optional
from groundwork.api.endpoint import Endpoint


class AccountStatus(Input):
    is_active: Flag = optional()
    is_administrator: Flag = optional()


class ResetLink(Reply):
    link: str
    """Shown only now."""


class People(Endpoint):
    def get(self) -> Page[Account]:
        """Every account. For administrators."""
        return self.page(people.everybody(self.user), Account.of)


class Person(Endpoint):
    def find(self) -> None:
        self.person = people.find(self.user, self.kwargs["id"])

    def patch(self, body: AccountStatus) -> Account:
        """Deactivates or reactivates an account, or appoints or removes an administrator."""
        people.set_status(self.user, self.person, **body.sent())
        return Account.of(self.person)


class PasswordReset(Endpoint):
    def post(self, id: int) -> Created[ResetLink]:
        """Makes a link at which this person can choose a new password."""
        return ResetLink(link=passwords.reset_link(people.find(self.user, id), self.request._request, self.user))


class Invitations(Endpoint):
    def get(self) -> Page[Invitation]:
        """Open invitations to create an account. For administrators."""
        require_administrator(self.user)
        return self.page(invitations.pending(None), Invitation.of)

    def post(self, body: NewInvitation) -> Created[IssuedInvitation]:
        """Invites somebody to create an account."""
        return IssuedInvitation.of(invitations.invite(self.user, body.email, self.request._request))


class OneInvitation(Endpoint):
    def delete(self, id: UUID) -> None:
        """Withdraws an invitation."""
        invitations.withdraw(self.user, get_object_or_404(invitations.pending(None), pk=id))
