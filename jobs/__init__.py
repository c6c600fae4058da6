"""Background jobs, for work that takes too long for a request, run in the web process or on Celery workers."""
