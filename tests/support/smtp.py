"""A real SMTP server on loopback, which the product in this process is set to send its mail through.

    def test_something(smtp):
        server = smtp()                     # or smtp("smtp+tls"), smtp("smtps"): STARTTLS and implicit TLS
        server.behaviour = "refuse"         # "accept" at first; also "hang"
        ...
        (message,) = server.messages        # email.message.EmailMessage: message["To"], message.get_content()

For a server in another process: `start_server(**server.environment)`.
"""

import asyncio
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from bayeskeep.environment import mail_settings
from tests.support.programs import free_port


class MailServer:
    def __init__(self, scheme, directory):
        self.behaviour, self.messages, self.logins = "accept", [], []
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(directory / "authority.pem")
        options = {
            "smtp": {},
            "smtp+tls": {"tls_context": context, "require_starttls": True},
            "smtps": {"ssl_context": context, "auth_require_tls": False},
        }[scheme]
        self.controller = Controller(
            self, "127.0.0.1", free_port(), ready_timeout=60, authenticator=self.authenticate, **options
        )
        credentials = "" if scheme == "smtp" else "sender:p%40ss@"
        self.environment = {
            "EMAIL_URL": f"{scheme}://{credentials}127.0.0.1:{self.controller.port}",
            "SSL_CERT_FILE": str(directory / "authority.pem"),
        }

    def authenticate(self, server, session, envelope, mechanism, credentials):
        self.logins.append((credentials.login.decode(), credentials.password.decode()))
        return AuthResult(success=True)

    async def handle_DATA(self, server, session, envelope):
        if self.behaviour == "hang":
            await asyncio.Event().wait()
        if self.behaviour == "refuse":
            return "550 No such mailbox"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings, monkeypatch, tmp_path):
    servers = []

    def start(scheme="smtp"):
        server = MailServer(scheme, tmp_path)
        server.controller.start()
        servers.append(server)
        monkeypatch.setenv("SSL_CERT_FILE", server.environment["SSL_CERT_FILE"])
        for name, value in (mail_settings(server.environment["EMAIL_URL"]) | {"EMAIL_TIMEOUT": 2}).items():
            setattr(settings, name, value)
        settings.EMAIL_URL = server.environment["EMAIL_URL"]
        return server

    yield start
    for server in servers:
        server.controller.stop()
