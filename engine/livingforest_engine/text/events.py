"""One event in words. story.py joins them up."""

from collections.abc import Sequence
from datetime import UTC, tzinfo
from typing import NamedTuple, Never

from livingforest_engine.events import Event
from livingforest_engine.language import _, ngettext
from livingforest_engine.text import names


class Audience(NamedTuple):
    players: Sequence[str] = ()
    seat: int | None = None  # whom to call "you"
    zone: tzinfo | None = UTC  # None for this machine's
    forfeits: Sequence[int] = ()  # seats

    def is_you(self, seat: int | None) -> bool:
        return seat is not None and seat == self.seat

    def player(self, seat: int | None) -> str:
        return "" if seat is None else names.player(self.players, seat)


def sentence(event: Event, audience: Audience) -> str:
    if audience.is_you(event["seat"]) and (own := _about_you(event, audience)):
        return own
    player, name = audience.player(event["seat"]), names.plain(str(event.get("name", "")))
    match event["type"]:
        case (
            "drew"
            | "dismissed"
            | "stopped"
            | "took_fragment"
            | "attracted"
            | "extinguished"
            | "planted"
            | "moved"
            | "stole"
            | "skipped"
            | "passed"
            | "gained_fragments"
            | "undid"
        ):
            return did(event, [deed(event, audience)], audience)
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
        case "finished":
            return _("{player} finished drawing.", player=player)
        case "revealed":
            return _("The Help Lines were revealed.")
        case "took_varans":
            return _("Onibi gave {player} {varans}.", player=player, varans=names.varans(event["count"]))
        case "fires_kindled":
            return _("Onibi lit {fires}.", fires=names.fires(event["fires"]))
        case "game_over" if set(event["winners"]) & set(audience.forfeits):
            who = names.together([audience.player(seat) for seat in event["winners"]])
            return _("The best score was that of {who}, but whoever forfeits is last.", who=who)
        case "game_over":
            return result(event["winners"], audience)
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
        case "removed":
            return _("Whoever runs this service has given the seat of {name} to a bot.", name=name)
        case "away":
            until = names.moment(event["until"], audience.zone)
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


def deed(event: Event, audience: Audience) -> str:
    """What a seat did, to follow its subject in `did`. Empty for any other event."""
    match event["type"]:
        case "drew":
            return drew([event["card"]])
        case "dismissed":
            return dismissed([event["card"]])
        case "stopped":
            return _("stopped")
        case "took_fragment":
            return _("took a Fragment")
        case "attracted":
            return _("attracted {cards}", cards=names.cards(event["cards"]))
        case "extinguished":
            return _("put out {fires}", fires=names.fires(event["fires"]))
        case "planted":
            return _("planted a {tree} tree at {cell}", tree=names.word(event["tree"]), cell=event["cell"])
        case "moved":
            return ngettext(
                "moved {n} step to rock {rock}", "moved {n} steps to rock {rock}", event["steps"], rock=event["rock"]
            )
        case "stole" if audience.is_you(event["victim"]):
            return _("jumped you and stole a {kind} tile", kind=names.word(event["kind"]))
        case "stole":
            kind, victim = names.word(event["kind"]), audience.player(event["victim"])
            return _("stole a {kind} tile from {victim}", kind=kind, victim=victim)
        case "skipped":
            return _("skipped the bonus action")
        case "passed":
            return _("passed")
        case "gained_fragments":
            return _("gained {fragments}", fragments=names.fragments(event["count"]))
        case "undid":
            return _("took back: {moves}", moves=names.listing(map(names.order, event["moves"])))
    return ""


def drew(cards: Sequence[str]) -> str:
    return _("drew {cards}", cards=names.cards(cards))


def dismissed(cards: Sequence[str]) -> str:
    return _("dismissed {cards}", cards=names.cards(cards))


def did(first: Event, deeds: Sequence[str], audience: Audience) -> str:
    """One sentence for deeds of whoever did the first."""
    done, player = names.together(deeds), audience.player(first["seat"])
    if audience.is_you(first["seat"]):
        return _("A bot playing for you {did}.", did=done) if first.get("by_bot") else _("You {did}.", did=done)
    if first.get("by_bot"):
        return _("A bot playing for {player} {did}.", player=player, did=done)
    return _("{player} {did}.", player=player, did=done)


def result(winners: Sequence[int], audience: Audience) -> str:
    if list(winners) == [audience.seat]:
        return _("You won the game.")
    who = names.together([audience.player(seat) for seat in winners])
    return ngettext("{who} won the game.", "{who} shared the win.", len(winners), who=who)


def your_seat_was_removed() -> str:
    return _("Whoever runs this service has given your seat to a bot. They can tell you why.")


def _about_you(event: Event, audience: Audience) -> str | None:
    third_miss = _("A third miss in a row gives your seat to a bot.")
    if event.get("misses") == 2:
        third_miss = _("That is two in a row: one more gives your seat to a bot.")
    match event["type"]:
        case "round_began":
            return _("Round {round}. You hold the Sacred Tree and act first.", round=event["round"])
        case "took_varans":
            return _(
                "Onibi gave you {varans}: your water fell short of the Fires.", varans=names.varans(event["count"])
            )
        case "timed_out":
            return _("Your time ran out, so a bot played that turn.") + " " + third_miss
        case "overdue":
            return _("Your time ran out, and the table waited.") + " " + third_miss
        case "replaced":
            return _("Your time ran out three times running, so a bot took your seat.")
        case "resigned":
            return _("You resigned, and a bot took your seat.")
        case "removed":
            return your_seat_was_removed()
        case "away":
            return _("You went away until {until}.", until=names.moment(event["until"], audience.zone))
        case "back":
            return _("You are back, and play your own seat.")
        case "rematch":
            return _("You asked for a rematch.")
        case "nudged":
            return _("You were nudged.")
        case "mail_bounced":
            return _("Mail to you bounces, so you may not hear when it is your turn.")
    return None


def _from_a_later_release(event_type: Never) -> str:
    """Its bare name. `Never` makes it a type error to leave a known type without a sentence."""
    return names.plain(event_type)
