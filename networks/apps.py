from importlib import import_module

from django.apps import AppConfig


class NetworksConfig(AppConfig):
    name = "networks"

    def ready(self) -> None:
        import_module("networks.services.members")  # connects its receiver
