from django.urls import URLPattern, path
from django.views.generic import RedirectView

pages = [
    path("networks/<uuid:network_id>/changes/<int:number>/review/", RedirectView.as_view(url="/"), name="detail"),
]
api: list[URLPattern] = []
