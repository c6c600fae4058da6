from django.urls import URLPattern, path
from django.views.generic import RedirectView

pages = [
    path("networks/<uuid:network_id>/history/", RedirectView.as_view(url="/"), name="list"),
    path("networks/<uuid:network_id>/history/entry/", RedirectView.as_view(url="/"), name="entry"),
    path("networks/<uuid:network_id>/history/upload/", RedirectView.as_view(url="/"), name="upload"),
    path("networks/<uuid:network_id>/arcs/", RedirectView.as_view(url="/"), name="arcs"),
]
api: list[URLPattern] = []
