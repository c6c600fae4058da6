"""The commands that back an instance up, restore it, and reset a password."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import click
from django.conf import settings

from accounts.models import User
from accounts.services import passwords
from bayeskeep import backups, database, home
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
@click.argument("file", type=click.File("rb"))
@database.reachable()
def restore(file: BinaryIO) -> None:
    """Fill an empty instance from a backup. With - as FILE, read it from standard input."""
    # A zip file is read from its end, which a pipe does not allow.
    with TemporaryFile() as copy:
        if not file.seekable():
            shutil.copyfileobj(file, copy)
        backups.restore(file if file.seekable() else copy)
    click.echo("The backup is restored.")


@click.command()
@click.argument("username")
@database.reachable()
def reset_password(username: str) -> None:
    """Print a link at which a user can choose a new password."""
    user = User.objects.named(username)
    if not (user and user.is_active):
        names = User.objects.filter(is_active=True).values_list("username", flat=True)
        raise Error(f'There is no active user "{username}".{suggestion(username, names)}')
    settings.PORT = home.remembered_port() or settings.PORT
    click.echo(passwords.reset_link(user))
