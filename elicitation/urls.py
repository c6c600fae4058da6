from django.urls import include, path

from elicitation.answering import urls as answering
from elicitation.drafting import urls as drafting
from elicitation.history import urls as history
from elicitation.review import urls as review

urlpatterns = [
    path("", include((drafting.pages, "changes"))),
    path("", include((answering.pages, "answering"))),
    path("", include((review.pages, "review"))),
    path("", include((history.pages, "history"))),
]
