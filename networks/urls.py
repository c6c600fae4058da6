from django.urls import path
from django.views.generic import RedirectView

app_name = "networks"
urlpatterns = [
    path("", RedirectView.as_view(url="/"), name="list"),
    path("networks/<uuid:network_id>/", RedirectView.as_view(url="/"), name="detail"),
    path("networks/<uuid:network_id>/cases/", RedirectView.as_view(url="/"), name="cases"),
    path("networks/<uuid:network_id>/files/", RedirectView.as_view(url="/"), name="files"),
    path("networks/<uuid:network_id>/settings/", RedirectView.as_view(url="/"), name="settings"),
]
