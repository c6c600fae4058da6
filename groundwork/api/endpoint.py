"""The base class of REST views. A method's signature says what it takes and gives, and the schema is made from that.

    class Notes(NetworkView):
        def get(self, query: NoteFilter) -> Page[Note]:
            return self.page(notes_of(self.network, query.author), Note.of)

        def post(self, body: NewNote) -> Created[Note]:
            return Note.of(add_note(self.user, self.network, **dict(body)))

A method asks for what it needs by the names of its parameters:

    body        the JSON or the form, as an `Input`. A view that takes a file sets `parser_classes`
    query       the query string, as an `Input`
    revision    the number in the If-Match header, or None
    wait        whether the caller waits for long work, as it does unless it sends `Prefer: respond-async`
    any other   that part of the path

It returns a `Reply`, any other shape or dataclass, or None for 204. Its docstring is its description in the schema.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from django.http import HttpResponseBase, QueryDict
from pydantic_core import to_jsonable_python
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from groundwork.api import headers
from groundwork.api.inputs import read
from groundwork.api.pagination import Page, Pagination
from groundwork.api.replies import Sent

T = TypeVar("T")


class Endpoint(APIView):
    tag = ""
    """The heading under which the schema lists it. By default, the first part of its path."""
    user: Any

    def find(self) -> None:
        """Look up what the path names. This runs first, so that whoever may not see it gets 403 or 404, and not 400."""

    def page(
        self, items: Any, each: Callable[[Any], T] = lambda item: item, together: Callable[[Any], Iterable[Any]] = list
    ) -> Page[T]:
        """The page of a query set or sequence that is asked for. It passes through `together`, and then `each`."""
        pages = Pagination()
        results = [each(item) for item in together(pages.paginate_queryset(items, self.request))]
        return Page(
            count=pages.count or 0, next=pages.get_next_link(), previous=pages.get_previous_link(), results=results
        )

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.user, name = request.user, str(request.method).lower()
        if name in ("get", "head", "post", "put", "patch", "delete") and hasattr(self, name):
            self.find()
            # REST framework looks the method up next, and calls it with the request and the parts of the path.
            setattr(self, name, partial(self._respond, getattr(self, name)))

    def _respond(self, method: Any, request: Request, **path: Any) -> HttpResponseBase:
        parameters, replies = signature_of(method.__func__)
        result = method(**{name: self._argument(name, shape) for name, shape in parameters.items()})
        if isinstance(result, HttpResponseBase):
            return result
        return Response(to_jsonable_python(result), replies[0].status)

    def _argument(self, name: str, shape: Any) -> Any:
        match name:
            case "body":
                return read(body_shape(shape, isinstance(self.request.data, QueryDict)), self.request.data)
            case "query":
                return read(shape, self.request.query_params)
            case "revision":
                return headers.if_match(self.request)
            case "wait":
                return not headers.prefers_job(self.request)
        return self.kwargs[name]


@cache
def signature_of(method: Callable[..., Any]) -> tuple[dict[str, Any], list[Sent]]:
    """The types of a method's parameters, and its possible replies. All but the first must be finished responses."""
    hints = get_type_hints(method, include_extras=True)
    return hints, [_sent(member) for member in _members(hints.pop("return"))]


def body_shape(annotation: Any, is_form: bool) -> Any:
    """`body: A | B` takes a form as `A`, and JSON as `B`."""
    return _members(annotation)[0 if is_form else -1]


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _sent(annotation: Any) -> Sent:
    if get_origin(annotation) is not Annotated:
        return Sent(204) if annotation is NoneType else Sent(200, annotation)
    shape, sent = get_args(annotation)
    return replace(sent, shape=sent.shape or shape)
