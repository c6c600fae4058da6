"""The base class of the REST views under a change request's path."""

from rest_framework.permissions import SAFE_METHODS
from rest_framework.views import APIView

from accounts.services.access import signed_in_user
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.lifecycle import change_for
from networks.models import Role


class ChangeView(APIView):
    def change(self) -> ChangeRequest:
        """Any member may read, and engineers may write."""
        role = Role.VIEWER if self.request.method in SAFE_METHODS else Role.ENGINEER
        return change_for(signed_in_user(self.request), self.kwargs["network_id"], self.kwargs["number"], role)
