"""Routes that check their caller and input, and describe themselves for the OpenAPI document."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from flask import Flask, Request, Response
from marshmallow import Schema, ValidationError

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.text.names import plain
from livingforest_service import fast_json
from livingforest_service.api.application import JsonResponse
from livingforest_service.api.flask_internals import current_request
from livingforest_service.errors import Problem
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases import games
from livingforest_service.usecases.callers import Caller, identify
from livingforest_service.usecases.service import Service

MOST_BODY_BYTES = 64 * 1024
LONGEST_KEY = 255


@dataclass(slots=True)
class Call:
    """One request, checked."""

    service: Service
    request: Request
    body: dict[str, Any]
    query: dict[str, Any]
    signed_in: Caller | None

    @property
    def caller(self) -> Caller:
        assert self.signed_in, "a public route has no caller"
        return self.signed_in

    @property
    def user(self) -> User:
        return self.caller.user

    @property
    def key(self) -> str | None:
        key: str | None = self.request.environ.get("HTTP_IDEMPOTENCY_KEY")
        if key and len(key) > LONGEST_KEY:
            raise Problem("invalid", _("An idempotency key takes at most {most} characters.", most=LONGEST_KEY))
        return key


Handler = Callable[..., Any]


@dataclass(slots=True)
class Route:
    method: str
    path: str
    handler: Handler  # its docstring is the route's description
    body: Schema | None = None
    example: object = None  # of the body. Left to itself, /docs makes one up from the patterns
    query: Schema | None = None
    answer: type[Schema] | None = None
    not_yet: type[Schema] | None = None  # of a 202, while a worker makes the answer
    media_type: str | None = None  # of an answer that is not JSON
    status: int = 200
    public: bool = False
    idempotent: bool = False
    reads_table: bool = False  # with the token, for `caller.table()`

    def serve(self, service: Service, **path: str) -> Response:
        current, caller = current_request(), None
        if not self.public:
            game_id = path["game_id"] if self.reads_table else None
            caller = identify(service, _bearer_token(current), game_id)
        call = Call(service, current, {}, {}, caller)
        with speaking((caller and caller.user.language) or locale_of(current)):
            if caller:
                service.requests.count(caller.user.id)
                caller.user.refuse_if_suspended()
            elif not self.public:
                raise _no_token()
            if self.body:
                call.body = _checked(self.body, _json_body(current))
            if self.query and current.query_string:
                call.query = _checked(self.query, current.args.to_dict())
            try:
                answer = self.handler(call, **path)
            except Problem as problem:
                if problem.code == "not_found" and "game_id" in path:
                    games.refuse_if_onlooker(service, call.user, path["game_id"], **problem.extra)
                raise
            if call.query.get("wait"):  # it may have been revoked or suspended while it was held
                if not (caller := identify(service, call.caller.token)):
                    raise _no_token()
                caller.user.refuse_if_suspended()
        return answer if isinstance(answer, Response) else json_response(answer, self.status)


class Routes(list[Route]):
    def __init__(self, tag: str) -> None:
        self.tag = tag

    def add(self, method: str, path: str, **details: Any) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Route(method, path, handler, **details))
            return handler

        return register

    def mount(self, app: Flask, service: Service) -> None:
        for route in self:
            app.add_url_rule(route.path, route.handler.__name__, partial(route.serve, service), methods=[route.method])


def _no_token() -> Problem:
    detail = _("The token is missing, wrong or revoked. Sign in with `forest login`, or see /docs.")
    return Problem("unauthenticated", detail)


def _bearer_token(current: Request) -> str:
    scheme, _space, token = str(current.environ.get("HTTP_AUTHORIZATION", "")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def json_response(answer: Any, status: int) -> Response:
    """Answers are ready JSON, which the tests hold to their schemas: dumping through those doubles a request's cost."""
    if answer is None:
        empty = Response(status=status)
        del empty.headers["Content-Type"]
        return empty
    return JsonResponse(fast_json.dumps(answer), status)


def locale_of(current: Request) -> str:
    if "HTTP_ACCEPT_LANGUAGE" not in current.environ:
        return "en"
    return current.accept_languages.best_match(LANGUAGES, "en")


def _json_body(current: Request) -> Any:
    """Whatever the Content-Type says, since `curl -d` calls everything a form."""
    current.max_content_length = MOST_BODY_BYTES + 1  # Werkzeug cuts a chunked body short at the limit, silently
    data = current.get_data()
    if len(data) > MOST_BODY_BYTES:
        raise too_large()
    try:
        return fast_json.loads(data.removeprefix(b"\xef\xbb\xbf")) if data else {}
    except ValueError as error:
        raise Problem("unreadable", _("The body is not JSON: {why}.", why=error), played=[]) from None


def too_large() -> Problem:
    return Problem("too_large", _("A request body takes at most {size} KB.", size=MOST_BODY_BYTES // 1024), played=[])


def _checked(schema: Schema, data: Any) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = schema.load(data)
    except ValidationError as error:
        raise Problem("invalid", plain(" ".join(_complaints(error.messages, "")))[:500], played=[]) from None
    return loaded


def _complaints(messages: Any, path: str) -> Iterator[str]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            yield from _complaints(inner, path if key == "_schema" else f"{path}.{key}".lstrip("."))
    else:
        yield f"{path or 'body'}: {' '.join(map(str, messages))}"
