"""The WSGI application, for serving BayesKeep with a server other than `bayeskeep serve`.

It runs no jobs, so it needs REDIS_URL, `bayeskeep worker` and `bayeskeep sweep`.
"""

import os

from django.core.wsgi import get_wsgi_application

from groundwork.prepare_process import prepare_process

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bayeskeep.settings")
application = get_wsgi_application()
prepare_process()
