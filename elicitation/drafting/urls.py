from django.urls import URLPattern, path
from django.views.generic import RedirectView

pages = [
    path("inbox/", RedirectView.as_view(url="/"), name="inbox"),
    path("networks/<uuid:network_id>/changes/", RedirectView.as_view(url="/"), name="list"),
    path("networks/<uuid:network_id>/changes/new/", RedirectView.as_view(url="/"), name="new"),
    path("networks/<uuid:network_id>/changes/open/", RedirectView.as_view(url="/"), name="open"),
    path("networks/<uuid:network_id>/changes/<int:number>/", RedirectView.as_view(url="/"), name="detail"),
]
api: list[URLPattern] = []
