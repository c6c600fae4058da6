"""The commands that run an instance: `serve`, `worker`, `sweep` and `health`. Without Redis, `serve` is enough."""

import signal
import socket
import sys
import time
from typing import Any

import click
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from waitress.server import create_server

from accounts.services.invitations import first_account_link
from bayeskeep import database, home
from groundwork import mail
from groundwork.errors import Error
from groundwork.prepare_process import WEB_THREADS, prepare_process
from jobs import chores
from jobs.workers import broker, embedded, process

SWEEP_SECONDS = 1


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=settings.PORT, help="By default PORT, or else 8000.")
@database.reachable()
def serve(host: str, port: int) -> None:
    """Serve the pages and the REST API."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Error(f"Port {port} of {host} cannot be used, so choose another with --port: {error.strerror}.") from None
    settings.PORT = listener.getsockname()[1]
    if not settings.PUBLIC_URL:
        home.remember_port(settings.PORT)
    if not settings.REDIS_URL:
        process.warm_up()
    database.migrate()
    link = first_account_link()
    prepare_process()
    if not settings.REDIS_URL:
        embedded.start()
        chores.start()

    proxy: dict[str, Any] = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.PROXIES,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    server = create_server(
        WSGIHandler(),
        sockets=[listener],
        threads=WEB_THREADS,
        # A browser keeps up to six connections open, and waitress stops accepting at 100.
        connection_limit=500 if sys.platform == "win32" else 1000,
        asyncore_use_poll=True,
        # With the default of 8 KiB, receiving a large upload takes as long as storing it.
        recv_bytes=2**18,
        # A slow download waits in a temporary file, and so holds no thread.
        outbuf_high_watermark=2**31,
        # Waitress reads a whole body before Django can refuse it in words, so it cuts off only what is far too large.
        max_request_body_size=8 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        **(proxy if settings.PROXIES else {}),
    )
    click.echo(f"BayesKeep is serving at {mail.absolute_url('/')}")
    if link:
        click.echo(f"Create the first account at {link}")
    _exit_when_terminated()
    server.run()


@click.command()
def worker() -> None:
    """Run jobs that are announced through Redis."""
    _require_redis()
    process.warm_up()
    broker.app.worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])


@click.command()
def sweep() -> None:
    """Announce again the jobs that a worker or Redis lost."""
    _require_redis()
    _exit_when_terminated()
    chores.start()
    while True:
        broker.sweep()
        time.sleep(SWEEP_SECONDS)


@click.command()
@database.reachable()
def health() -> None:
    """Check that the database, and Redis if it is set, can be reached."""
    connection.ensure_connection()
    if settings.REDIS_URL:
        broker.ping()
    click.echo("ok")


def _require_redis() -> None:
    if not settings.REDIS_URL:
        raise Error("This needs REDIS_URL. Without it, `bayeskeep serve` runs the jobs itself.")


def _exit_when_terminated() -> None:
    # A container's first process ignores the signals that it has no handler for.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
