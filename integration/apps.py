"""The Django configuration of the integration app, which connects its signal receivers."""

from importlib import import_module

from django.apps import AppConfig


class IntegrationConfig(AppConfig):
    name = "integration"

    def ready(self) -> None:
        import_module("integration.example")
