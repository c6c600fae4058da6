from django.urls import include, path

api = [
    path("", include("networks.api.urls")),
    path("", include("integration.api.urls")),
    path("", include("elicitation.api.urls")),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("", include("networks.urls")),
    path("", include("integration.urls")),
    path("", include("elicitation.urls")),
]
