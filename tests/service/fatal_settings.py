"""Settings under which a request can name the SQL statement just before which its web process is killed."""

import os
import signal

from django.db import connection

from tests.settings import *  # noqa: F403
from tests.settings import MIDDLEWARE

MIDDLEWARE = [f"{__name__}.killing", *MIDDLEWARE]


def killing(view):
    def middleware(request):
        def run(execute, sql, *rest):
            if (fatal := request.headers.get("Kill-Before")) and sql.startswith(fatal):
                os.kill(os.getpid(), signal.SIGKILL)
            return execute(sql, *rest)

        with connection.execute_wrapper(run):
            return view(request)

    return middleware
