"""The addresses of the pages that list, follow and cancel jobs."""

from django.urls import path

from jobs import pages

app_name = "jobs"
urlpatterns = [
    path("", pages.index, name="list"),
    path("<uuid:id>/", pages.detail, name="detail"),
    path("<uuid:id>/progress/", pages.progress, name="progress"),
    path("<uuid:id>/cancel/", pages.cancel, name="cancel"),
]
