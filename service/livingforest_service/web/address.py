"""What a table's address says besides its game: a preview and its orders, a past position, what is shown whole."""

from urllib.parse import urlencode

from flask import request

PREVIEW = ("try", "at", "typed")
LONGEST_TYPED = 1500  # bytes of the address, of which a server may take only 4 KB


def at_table(path: str, changes: dict[str, str | None] | None = None) -> str:
    """The address of this request's page, with those changes."""
    query = {name: request.args.get(name) for name in (*PREVIEW, "step", "after", "whole")} | (changes or {})
    return f"{path}?{urlencode({name: value for name, value in query.items() if value})}".rstrip("?")


def of_step(path: str, step: int) -> str:
    return at_table(path, {"step": str(step), "after": None})


def of_move(path: str, after: int) -> str:
    """The position after that many of the record's moves."""
    return at_table(path, {"step": None, "after": str(after)})


def of_preview(path: str, moves: list[str], position: str | None, typed: str | None) -> str:
    draft = "; ".join(moves)
    typed = typed or request.args.get("typed", "")
    return at_table(
        path, {"try": draft, "at": position, "typed": typed if len(urlencode({"": typed})) < LONGEST_TYPED else draft}
    )
