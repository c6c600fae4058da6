#!/usr/bin/env python
"""Django's management commands. The `bayeskeep` command has those that running an instance needs."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bayeskeep.settings")
    execute_from_command_line()
