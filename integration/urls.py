from django.urls import path
from django.views.generic import RedirectView

app_name = "integration"
urlpatterns = [
    path("networks/<uuid:network_id>/constraints/", RedirectView.as_view(url="/"), name="constraints"),
]
