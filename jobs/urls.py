from django.urls import path

from jobs import views

app_name = "jobs"
urlpatterns = [
    path("", views.index, name="list"),
    path("<uuid:id>/", views.detail, name="detail"),
    path("<uuid:id>/progress/", views.progress, name="progress"),
    path("<uuid:id>/cancel/", views.cancel, name="cancel"),
]
