"""The bodies that an expert's endpoints take and give."""

from datetime import UTC, datetime
from typing import Any, Literal

from rest_framework import serializers

from elicitation.assignments.models import Confidence, Question
from elicitation.core.questions.blocks import Form
from elicitation.core.questions.confirmations import CaseName, Confirmation
from groundwork import limits
from groundwork.api.fields import Flag, Input, Integer, Shaped, Text
from groundwork.shapes import Shape


class BriefSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    reason = serializers.CharField()
    is_open = serializers.BooleanField()
    changes = Shaped(list[str])
    tables = Shaped(list[str])
    submitted_at = serializers.DateTimeField(allow_null=True, help_text="Null again if the expert owes more since.")
    status = serializers.CharField(help_text="Where the expert stands, as the panel shows it.")
    news = Shaped(list[str], help_text="What has changed for this expert, in sentences.")


class OfferChoice(Shape):
    """Outcomes of `node`: one goes in `outcome` if that is the node `about` and else in `off`, and many in `possible`.

    With no node, the options are for `parents`.
    """

    node: str | None
    options: list[str]
    many: bool


class Offer(Shape):
    table: str
    about: str
    case: CaseName
    operation: int
    statement: str
    saves: int
    choices: list[OfferChoice]
    recommended: bool
    """Whether the form puts it to an expert unasked."""
    confirmed: bool


class ConfirmationsInput(Input):
    confirmations = Shaped(list[Confirmation])


class ConfirmationsSerializer(serializers.Serializer):
    confirmations = Shaped(list[Confirmation])
    offers = Shaped(list[Offer])
    numbers = serializers.IntegerField(help_text="How many numbers the assignment's tables then need.")


class PreparingSerializer(serializers.Serializer):
    message = serializers.CharField()


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if not 2000 <= value.year < 9000:
            self.fail("overflow")
        return super().enforce_timezone(value)


class AnswerInput(Input):
    """It has exactly one of `numbers`, `typed` and `unknown`. A comment or confidence that is left out is kept."""

    question = Text(max_length=32)
    numbers = Shaped(list[float], required=False, help_text="One for each of the question's `outcomes`.")
    typed = serializers.ListField(
        child=Text(allow_blank=True, max_length=100),
        required=False,
        max_length=limits.OUTCOMES,
        help_text='Text such as "20%" or "1 in 5" for each of `parts`. Any one may be empty, to be worked out.',
    )
    out_of = Integer(min_value=1, max_value=10**9, required=False, help_text="Divides bare numbers in `typed`.")
    unknown = Flag(required=False, help_text="“I don't know”.")
    confidence = serializers.ChoiceField(Confidence.choices, required=False, allow_blank=True)
    comment = Text(required=False, allow_blank=True, max_length=limits.COMMENT_LENGTH)
    given_at = Moment(
        required=False,
        default_timezone=UTC,
        help_text="By default now. The answer given last counts, whenever it arrives.",
    )


class AnswersInput(Input):
    answers = serializers.ListField(child=AnswerInput(), allow_empty=False, max_length=limits.ANSWERS_AT_ONCE)
    edition = Integer(
        min_value=1, required=False, help_text="That of the questions as you read them. They may have changed since."
    )
    bare_out_of = serializers.ChoiceField(
        [1, 100], required=False, help_text="What the expert means by a bare number, for the web form to remember."
    )


class GivenAnswer(Shape):
    numbers: list[float] | None
    confidence: Literal["", "guess", "fair", "sure"]
    comment: str
    given_at: datetime


class OtherAnswer(Shape):
    answer: str
    reason: str


class SentBack(Shape):
    comment: str
    others: list[OtherAnswer]


class QuestionSerializer(serializers.Serializer):
    id = serializers.CharField()
    node = serializers.CharField()
    given = Shaped(dict[str, str], help_text="A parent that is left out does not matter to the answer.")
    outcomes = Shaped(list[str], help_text="An answer has one number for each.")
    share_of = serializers.CharField(allow_null=True, help_text="The split outcome of which the numbers are shares.")
    remainder = Shaped(list[str], help_text="The outcomes that get what the numbers leave.")
    form = Shaped(Form)
    text = serializers.CharField(help_text="The question in words.")
    parts = Shaped(list[str], help_text="Words for the outcomes, and then for the remainder.")
    edition = serializers.IntegerField()
    is_open = serializers.BooleanField()
    answer = Shaped(GivenAnswer | None, help_text="Its `numbers` are null for “I don't know”.")
    sent_back = Shaped(SentBack | None, help_text="In a second round, with the others' answers, unnamed.")

    def to_representation(self, question: Question) -> dict[str, Any]:
        asked, answer, words = question.value, question.answer, self.context["words"]
        sent_back = getattr(answer, "sent_back", None)
        return {
            **{
                field: getattr(asked, field)
                for field in ("id", "node", "given", "outcomes", "share_of", "remainder", "form")
            },
            "text": words.sentence(asked),
            "parts": words.parts(asked),
            "edition": question.edition_id,
            "is_open": question.is_open,
            "answer": answer
            and {
                "numbers": question.numbers,
                "confidence": answer.confidence,
                "comment": answer.comment,
                "given_at": answer.given_at,
            },
            "sent_back": sent_back and {"comment": sent_back.comment, "others": sent_back.others},
        }
