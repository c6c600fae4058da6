"""The go-ahead that a user must give before an action puts experts' answers or confirmations out of use.

A service works out the losses as sentences, and calls `require_go_ahead` before it writes. REST passes its
`accept_losses` flag. A page shows the sentences with `changes/losses.html`, and passes back the ones that it showed,
so that answers which arrived in between are announced too.
"""

from collections.abc import Collection

from groundwork.errors import Stale

GoAhead = bool | Collection[str]
"""True accepts any loss. Sentences accept exactly those losses."""


class NeedsGoAhead(Stale):
    """The action would put answers or confirmations out of use, and the user has not accepted that."""

    def __init__(self, losses: list[str]) -> None:
        super().__init__(" ".join([*losses, "To go on, accept these losses."]))
        self.losses = losses
        self.detail = {"losses": losses}


def require_go_ahead(losses: list[str], accepted: GoAhead) -> None:
    if accepted is not True and set(losses).difference(accepted or ()):
        raise NeedsGoAhead(losses)
