"""The Django configuration of the accounts app, which connects its signal receivers."""

from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        import_module("accounts.services.audit")
