"""Imported by the server from which jobs' processes are forked, so that each starts with Django ready."""

import django

from groundwork.warming import warm

django.setup()
warm()
