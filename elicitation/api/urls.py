from elicitation.answering import urls as answering
from elicitation.drafting import urls as drafting
from elicitation.history import urls as history
from elicitation.review import urls as review

urlpatterns = [*drafting.api, *answering.api, *review.api, *history.api]
