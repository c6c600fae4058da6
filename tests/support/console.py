"""Runs inside an instance's environment: migrates, then calls the functions that arrive on its input."""

import pickle
import sys
import traceback

import django
from django.db import connection

from bayeskeep.database import migrate

if __name__ == "__main__":
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    django.setup()
    migrate()
    while requests.peek():
        function, arguments = pickle.load(requests)
        try:
            reply = pickle.dumps((function(*arguments), ""))
        except Exception:
            reply = pickle.dumps((None, traceback.format_exc()))
        connection.close()
        replies.write(reply)
        replies.flush()
