"""The public surface, a fact a line.

To record a release: python -m tests.support.surface > tests/released/COMMIT.txt
"""

import inspect
import re
import tempfile
import typing
from pathlib import Path

from typer.testing import CliRunner

import livingforest_client
import livingforest_engine
from livingforest_engine.orders.vocabulary import MEANINGS
from livingforest_service import cli, web
from livingforest_service.api import create_app
from livingforest_service.settings import Settings
from livingforest_service.store.connection import connect
from livingforest_service.usecases.service import Service
from tests.client.shell import Shell


def surface():
    with tempfile.TemporaryDirectory() as folder:
        forest = Shell(Path(folder))
        return {
            *routes(),
            *commands("forest", lambda *words: forest.ok(*words, "--help")),
            *commands("forest-server", lambda *words: CliRunner().invoke(cli.app, [*words, "--help"]).output),
            *(f"order word {typed} means {meaning}" for typed, meaning in MEANINGS.items()),
            *names(livingforest_engine),
            *names(livingforest_client),
        }


def routes():
    service = Service(Settings.from_env({}), connect("redis://127.0.0.1:1"))  # which nothing here connects to
    app = create_app(service)
    web.mount(app, service)
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "*", rule.rule)
        yield from (f"route {method} {path}" for method in rule.methods - {"HEAD", "OPTIONS"})
    document = app.test_client().get("/openapi.json").json
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            taken = [each["name"] for each in operation["parameters"] if each["in"] != "path"]
            yield from (f"route {method.upper()} {re.sub('{[^}]+}', '*', path)} takes {name}" for name in taken)
    for name, schema in document["components"]["schemas"].items():
        yield from (f"schema {name} has {key}" for key in schema["properties"])


def commands(program, help_of, *words):
    """As the help lists them, below its examples."""
    command = " ".join([program, *words])
    yield f"command {command}"
    for heading, rows in re.findall(r"(?m)^(\S.*):\n((?:  .*\n)+)", help_of(*words).partition("Usage:")[2]):
        for first_column in re.findall(r"(?m)^  (\S+(?: \S+)*)", rows):
            if heading == "Options":
                flags = re.findall(r"(?:^|, |/ )(--?[a-z-]+)", first_column)
                yield from (f"command {command} takes {flag}" for flag in flags)
            elif heading != "Arguments":
                yield from commands(program, help_of, *words, first_column)


def names(package):
    for name in package.__all__:
        thing = getattr(package, name)
        yield from _described(f"{package.__name__}.{name}", typing.get_origin(thing) or thing)


def _described(name, thing):
    yield f"name {name}"
    if typing.is_typeddict(thing):
        yield from (f"name {name} has the key {key}" for key in thing.__annotations__)
    elif inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("livingforest")]
        if issubclass(thing, Exception):
            yield from (f"name {name} is caught as {base.__name__}" for base in thing.__mro__[1:-2])
        for member in {member for base in ours for member in vars(base)}:
            if not member.startswith("_") or member in ("__init__", "__new__", "__enter__"):
                yield from _described(f"{name}.{member}", getattr(thing, member))
    elif inspect.isfunction(thing) or inspect.ismethod(thing):
        parameters = inspect.signature(thing).parameters.values()
        yield f"name {name} needs ({', '.join(each.name for each in parameters if each.default is each.empty)})"
        for place, each in enumerate(parameters):
            where = "by name" if each.kind is each.KEYWORD_ONLY else f"in place {place}"
            default = "" if each.default is each.empty else f"={each.default!r}"
            yield f"name {name} takes {each.name}{default} {where}"


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
