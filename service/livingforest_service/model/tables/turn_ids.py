"""A turn's id: "3d" for round 3's draws, "3a" for its actions. Tables store it, and reply addresses carry it."""

from string import digits

NO_TURN = "0x"  # what format 1 gave for `between_turns`, in any round
TURN_PATTERN = r"[0-9]{1,3}(?:[ax]|d[0-9]{0,3})"


def turn_id(round_number: int, *, is_acting: bool) -> str:
    return f"{round_number}{'a' if is_acting else 'd'}"


def between_turns(round_number: int) -> str:
    """For a mail sent while no turn of its reader's is open. The lobby counts as round 1."""
    return f"{max(round_number, 1)}x"


def line_id(round_number: int, moves: int) -> str:
    """For a mail that shows a line drawn ahead: "4d6" is round 4's draws, after just 6 moves."""
    return f"{turn_id(round_number, is_acting=False)}{moves}"


def is_line_id(turn: str) -> bool:
    return turn[-1].isdecimal()


def turn_of(turn: str) -> str:
    """Without a line's count of moves."""
    return turn.rstrip(digits)


def round_of(turn: str) -> int:
    return int(turn_of(turn)[:-1])


def is_draw_turn(turn: str | None) -> bool:
    return turn is not None and turn.endswith("d")


def is_action_turn(turn: str | None) -> bool:
    return turn is not None and turn.endswith("a")
