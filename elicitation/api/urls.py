from elicitation.drafting import urls as drafting
from elicitation.experts import urls as experts
from elicitation.history import urls as history
from elicitation.panels import urls as panels
from elicitation.review import urls as review

urlpatterns = [*drafting.api, *experts.api, *panels.api, *review.api, *history.api]
