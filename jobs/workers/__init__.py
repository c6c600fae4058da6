"""Runs jobs: inside the web process, or on Celery workers. Either way each attempt gets a process of its own."""
