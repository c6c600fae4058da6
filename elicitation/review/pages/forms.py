"""The form behind every button on the review page."""

from django import forms

from elicitation.review.services.decisions import RowReference


class RowsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[RowReference]:
        try:
            return [RowReference.model_validate_json(row) for row in value or ()]
        except ValueError:
            raise forms.ValidationError("A row to send back cannot be read.") from None


class DecisionForm(forms.Form):
    """Every form on the review page. `act` is the button that was pressed."""

    act = forms.ChoiceField(
        choices=[(a, a) for a in ("comment", "approve", "request_changes", "waive", "reject", "merge")]
    )
    digest = forms.CharField(required=False)
    comment = forms.CharField(required=False)
    acknowledged = forms.BooleanField(required=False)
    case = forms.IntegerField(required=False)
    rows = RowsField(required=False)
