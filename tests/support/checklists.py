"""Replying to a checklist of special cases and shortcuts, as a test client's page drew it."""


def items_in(page):
    return [item for _, items in page.context["groups"] for item in items]


def ticks(page, *cases, only=None):
    """The fields that say yes to these cases, with each first option, and no to the rest. `only` names the tables."""
    fields = {}
    for item in (item for item in items_in(page) if only is None or item.step.table.name in only):
        offer = next((said.offer for said, _ in item.statements if said.offer.case in cases), None)
        fields[f"reply-{item.step.id}"] = f"{item.shown}:{offer.id if offer else ''}"
        for n, choice in enumerate(offer.choices if offer else (), 1):
            fields[f"choice-{offer.id}-{n}"] = choice.options[0].value
    return fields
