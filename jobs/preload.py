"""Imported by the server from which jobs' processes are forked, so that each starts with Django ready."""

import django

django.setup()
