"""The Django configuration of the networks app, which connects its signal receivers."""

from importlib import import_module

from django.apps import AppConfig


class NetworksConfig(AppConfig):
    name = "networks"

    def ready(self) -> None:
        import_module("networks.services.members")  # connects its receiver
