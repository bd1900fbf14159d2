"""The rules of the layout that import-linter cannot see."""

import ast
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SERVICE = ROOT / "service" / "livingforest_service"
SOURCES = [path for folder in ("engine", "service", "client") for path in (ROOT / folder).rglob("*.py")]


def attributes_in(path):
    return [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Attribute)]


def test_only_use_cases_and_ops_reach_for_the_services_store():
    reaching = {
        path.relative_to(SERVICE).parts[0]
        for path in SERVICE.rglob("*.py")
        for node in attributes_in(path)
        if node.attr == "store" and ast.unparse(node.value).endswith(("service", "served", "service()"))
    }
    assert reaching == {"usecases", "ops", "wiring.py"}


def test_a_library_whose_internals_we_use_has_an_upper_bound():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    bounded = {re.match(r"[\w-]+", each)[0] for each in requirements if "<" in each}
    used = {path.name.removesuffix("_internals.py") for path in SOURCES if path.name.endswith("_internals.py")}
    assert bounded == used | {"werkzeug"}  # which flask_internals.py covers


def test_only_the_rule_sets_themselves_know_their_names():
    naming = {
        path.name
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in ("house", "printed")
    }
    assert naming == {"components.py"}
