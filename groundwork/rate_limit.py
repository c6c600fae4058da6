"""Middleware that limits the requests a minute from each user, or from each address if nobody is signed in.

Every web process counts for itself.
"""

import math
from threading import Lock
from time import monotonic

from cachetools import TTLCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from groundwork.middleware import View
from groundwork.refusals import Refusal, respond


def rate_limit(view: View) -> View:
    # A bucket for each client drains at the allowed rate, and is empty, so can be forgotten, after a minute.
    buckets: TTLCache[object, tuple[float, float]] = TTLCache(maxsize=100_000, ttl=60)
    lock = Lock()

    def seconds_to_wait(client: object) -> int:
        limit = settings.REQUESTS_PER_MINUTE
        with lock:
            now = monotonic()
            level, then = buckets.get(client, (0.0, now))
            level = max(0.0, level - (now - then) * limit / 60) + 1
            if level > limit:
                return math.ceil((level - limit) * 60 / limit)
            buckets[client] = (level, now)
            return 0

    def middleware(request: HttpRequest) -> HttpResponse:
        if wait := seconds_to_wait(request.user.pk or request.META.get("REMOTE_ADDR")):
            message = f"At most {settings.REQUESTS_PER_MINUTE:,} requests a minute are allowed. Wait {wait} s."
            response = respond(request, Refusal(429, "throttled", message))
            response["Retry-After"] = wait
            return response
        return view(request)

    return middleware
