"""Looking after an instance."""

from pathlib import Path

import click

from accounts import passwords
from accounts.models import User
from bayeskeep import backups, database
from groundwork.errors import Error
from groundwork.wording import suggestion


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database.reachable()
def backup(file: Path) -> None:
    """Copy the instance to a zip file, even while it runs."""
    backups.back_up(file)
    click.echo(f"Wrote {file}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database.reachable()
def restore(file: Path) -> None:
    """Fill an empty instance from a backup."""
    backups.restore(file)
    click.echo(f"Restored {file}.")


@click.command()
@click.argument("username")
@database.reachable()
def reset_password(username: str) -> None:
    """Print a link at which a user can choose a new password."""
    users = User.objects.filter(is_active=True)
    if not (user := users.filter(username__iexact=username).first()):
        names = users.values_list("username", flat=True)
        raise Error(f'There is no active user "{username}".{suggestion(username, names)}')
    click.echo(passwords.reset_link(user))
