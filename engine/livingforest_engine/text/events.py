"""Events in words."""

from collections.abc import Iterable, Sequence

from livingforest_engine.events import Event
from livingforest_engine.language import N_, _, ngettext
from livingforest_engine.text import names

SENTENCES = {
    "created": N_("{name} set up the table."),
    "joined": N_("{name} joined."),
    "declined": N_("{name} declined."),
    "cancelled": N_("The game was cancelled."),
    "round_began": N_("Round {round}. {player} holds the Sacred Tree and acts first."),
    "shuffled": N_("{player} shuffled their discard pile into a new deck."),
    "drew": N_("{player} drew {cards}."),
    "dismissed": N_("{player} dismissed {cards}."),
    "stopped": N_("{player} stopped."),
    "finished": N_("{player} finished drawing."),
    "revealed": N_("The Help Lines were revealed."),
    "took_fragment": N_("{player} took a Fragment."),
    "attracted": N_("{player} attracted {cards}."),
    "extinguished": N_("{player} extinguished Fires: {fires}."),
    "planted": N_("{player} planted {tree} at {cell}."),
    "moved": N_("{player} moved {steps} to rock {rock}."),
    "stole": N_("{player} stole a {kind} tile from {victim}."),
    "skipped": N_("{player} skipped the bonus action."),
    "passed": N_("{player} passed."),
    "gained_fragments": N_("{player} gained {fragments}."),
    "took_varans": N_("Onibi gave {player} {varans}."),
    "undid": N_("{player} took back: {moves}."),
    "said": N_('{name} said: "{text}"'),
    "mail_bounced": N_("Mail to {name} bounces, so they may not know when it is their turn."),
    "timed_out": N_("{name} ran out of time, so the autopilot plays this turn."),
    "overdue": N_("{name} has run out of time, and has been reminded."),
    "replaced": N_("{name} ran out of time three times running. A bot plays the seat until they send `back`."),
    "resigned": N_("{name} resigned, and a bot plays the seat."),
    "away": N_("{name} is away until {until}, and their clock is stopped."),
    "back": N_("{name} is back."),
    "nudged": N_("{name} was nudged."),
    "expired": N_("Not everyone joined in time."),
    "rematch": N_("{name} asked for a rematch. `rematch` joins it."),
    "fires_kindled": N_("New Fires in the centre: {fires}."),
}
_LEFT_OUT_OF_STORIES = frozenset(("shuffled", "stopped", "finished", "revealed"))


def sentence(event: Event, players: Sequence[str]) -> str:
    """One event. A type from a later version gives its bare name."""
    if event["type"] == "game_over":
        return result(event["winners"], players)
    if event["type"] not in SENTENCES:
        return names.plain(event["type"])
    fields = {key: names.plain(value) if isinstance(value, str) else value for key, value in event.items()}
    if event["seat"] is not None:
        fields["player"] = names.player(players, event["seat"])
    if "victim" in event:
        fields["victim"] = names.player(players, event["victim"])
    if "card" in event or "cards" in event:
        fields["cards"] = names.listing(map(names.marked, event.get("cards") or [event["card"]]))
    if "moves" in event:
        fields["moves"] = names.listing(map(names.order, event["moves"]))
    if "fires" in event:
        fields["fires"] = names.listing(event["fires"])
    if "count" in event:
        fields |= {"fragments": names.fragments(event["count"]), "varans": names.varans(event["count"])}
    for key in event.keys() & {"tree", "kind"}:
        fields[key] = names.word(event[key])
    if "until" in event:
        fields["until"] = names.moment(event["until"])
    if event.get("autopilot"):
        return _("{name} is away until {until}, and the autopilot plays for them.", **fields)
    return _(SENTENCES[event["type"]], **fields)


def story(events: Iterable[Event], players: Sequence[str]) -> list[str]:
    """Events as a person would tell them: a seat's draws in a round make one sentence."""
    told: list[Event] = []
    draws: dict[tuple[int, int], Event] = {}
    for event in events:
        key = (event["round"], event["seat"])
        if event["type"] == "drew":
            if key not in draws:
                draws[key] = event | {"cards": []}
                told.append(draws[key])
            draws[key]["cards"].append(event["card"])
        elif event["type"] not in _LEFT_OUT_OF_STORIES:
            told.append(event)
    return [sentence(event, players) for event in told]


def result(winners: Sequence[int], players: Sequence[str]) -> str:
    who = names.together([names.player(players, seat) for seat in winners])
    return ngettext("{who} won the game.", "{who} shared the win.", len(winners), who=who)
