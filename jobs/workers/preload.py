"""Sets Django up in the fork server, so that each job's process, which is forked from it, starts ready."""

import signal

import django
from django.urls import get_resolver

from groundwork.prepare_process import prepare_process

# A service manager signals every process at once. The supervisors end the jobs, so that none is taken for a crash.
signal.signal(signal.SIGTERM, signal.SIG_IGN)
django.setup()
# A job that links to its result needs the addresses, and with them every view, which take most of a second to import.
_ = get_resolver().url_patterns
prepare_process()
