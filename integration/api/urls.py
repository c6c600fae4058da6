from django.urls import path

from integration.api import views

CONSTRAINTS = "networks/<uuid:network_id>/constraints/"

urlpatterns = [
    path(CONSTRAINTS, views.Accepted.as_view()),
    path(CONSTRAINTS + "check/", views.Checking.as_view()),
    path(CONSTRAINTS + "compare/", views.Comparing.as_view()),
    path(CONSTRAINTS + "fit/", views.Fitting.as_view()),
    path(CONSTRAINTS + "sheet/", views.ReadingSheet.as_view()),
]
