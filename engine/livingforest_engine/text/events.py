"""Events in words."""

from collections.abc import Iterable, Sequence
from typing import Never

from livingforest_engine.events import CardEvent, Event
from livingforest_engine.language import _, ngettext
from livingforest_engine.text import names

_LEFT_OUT_OF_STORIES = frozenset(("shuffled", "stopped", "finished", "revealed"))


def sentence(event: Event, players: Sequence[str]) -> str:
    player = "" if event["seat"] is None else names.player(players, event["seat"])
    name = names.plain(str(event.get("name", "")))
    match event["type"]:
        case "created":
            return _("{name} set up the table.", name=name)
        case "joined":
            return _("{name} joined.", name=name)
        case "declined":
            return _("{name} declined.", name=name)
        case "left":
            return _("{name} left the table.", name=name)
        case "unseated":
            return _("The host took {name} off the table.", name=name)
        case "cancelled":
            return _("The game was cancelled.")
        case "expired":
            return _("Not everyone joined in time.")
        case "round_began":
            return _(
                "Round {round}. {player} holds the Sacred Tree and acts first.", round=event["round"], player=player
            )
        case "shuffled":
            return _("{player} shuffled their discard pile into a new deck.", player=player)
        case "drew":
            return _drew([event], players)
        case "dismissed":
            return _("{player} dismissed {cards}.", player=player, cards=names.marked(event["card"]))
        case "stopped":
            return _("{player} stopped.", player=player)
        case "finished":
            return _("{player} finished drawing.", player=player)
        case "revealed":
            return _("The Help Lines were revealed.")
        case "took_fragment":
            return _("{player} took a Fragment.", player=player)
        case "attracted":
            return _("{player} attracted {cards}.", player=player, cards=names.cards(event["cards"]))
        case "extinguished":
            return _("{player} extinguished Fires: {fires}.", player=player, fires=names.listing(event["fires"]))
        case "planted":
            tree = names.word(event["tree"])
            return _("{player} planted {tree} at {cell}.", player=player, tree=tree, cell=event["cell"])
        case "moved":
            return _("{player} moved {steps} to rock {rock}.", player=player, steps=event["steps"], rock=event["rock"])
        case "stole":
            kind, victim = names.word(event["kind"]), names.player(players, event["victim"])
            return _("{player} stole a {kind} tile from {victim}.", player=player, kind=kind, victim=victim)
        case "skipped":
            return _("{player} skipped the bonus action.", player=player)
        case "passed":
            return _("{player} passed.", player=player)
        case "gained_fragments":
            return _("{player} gained {fragments}.", player=player, fragments=names.fragments(event["count"]))
        case "took_varans":
            return _("Onibi gave {player} {varans}.", player=player, varans=names.varans(event["count"]))
        case "fires_kindled":
            return _("New Fires in the centre: {fires}.", fires=names.listing(event["fires"]))
        case "game_over":
            return result(event["winners"], players)
        case "undid":
            moves = names.listing(map(names.order, event["moves"]))
            return _("{player} took back: {moves}.", player=player, moves=moves)
        case "said":
            return _('{name} said: "{text}"', name=name, text=names.plain(event["text"]))
        case "mail_bounced":
            return _("Mail to {name} bounces, so they may not know when it is their turn.", name=name)
        case "timed_out":
            return _("{name} ran out of time, so the autopilot plays this turn.", name=name)
        case "overdue":
            return _("{name} has run out of time, and has been reminded.", name=name)
        case "replaced":
            return _(
                "{name} ran out of time three times running. A bot plays the seat until they send `back`.", name=name
            )
        case "resigned":
            return _("{name} resigned, and a bot plays the seat.", name=name)
        case "away":
            until = names.moment(event["until"])
            if event["autopilot"]:
                return _("{name} is away until {until}, and the autopilot plays for them.", name=name, until=until)
            return _("{name} is away until {until}, and their clock is stopped.", name=name, until=until)
        case "back":
            return _("{name} is back.", name=name)
        case "nudged":
            return _("{name} was nudged.", name=name)
        case "rematch":
            return _("{name} asked for a rematch. `rematch` joins it.", name=name)
        case unknown:
            return _from_a_later_release(unknown)


def story(events: Iterable[Event], players: Sequence[str]) -> list[str]:
    """Events as a person would tell them: a seat's draws in a round make one sentence."""
    told: list[Event | list[CardEvent]] = []
    draws: dict[tuple[int, int], list[CardEvent]] = {}
    for event in events:
        if event["type"] == "drew" or event["type"] == "dismissed":
            line = draws.setdefault((event["round"], event["seat"]), [])
            if event["type"] == "dismissed":
                told.append(event)
            elif all(earlier["type"] != "drew" for earlier in line):
                told.append(line)
            line.append(event)
        elif event["type"] not in _LEFT_OUT_OF_STORIES:
            told.append(event)
    return [_drew(each, players) if isinstance(each, list) else sentence(each, players) for each in told]


def result(winners: Sequence[int], players: Sequence[str]) -> str:
    who = names.together([names.player(players, seat) for seat in winners])
    return ngettext("{who} won the game.", "{who} shared the win.", len(winners), who=who)


def _drew(line: Sequence[CardEvent], players: Sequence[str]) -> str:
    """`line` has the dismissals too, since one can take a bust back."""
    player, cards = names.player(players, line[0]["seat"]), [each["card"] for each in line if each["type"] == "drew"]
    drew = _("{player} drew {cards}.", player=player, cards=names.cards(cards))
    if not line[-1].get("bust"):
        return drew
    return drew + " " + _("That is a bust: the third solitary costs one of the two actions.")


def _from_a_later_release(event_type: Never) -> str:
    """Its bare name. `Never` makes it a type error to leave a known type without a sentence."""
    return names.plain(event_type)
