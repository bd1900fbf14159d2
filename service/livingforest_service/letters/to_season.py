"""What each mail about a season says."""

from functools import partial
from zoneinfo import ZoneInfo

from livingforest_engine.language import current_language, speaking
from livingforest_engine.text import names
from livingforest_engine.text.club import season_format, season_headline, season_title
from livingforest_service.letters import club, offers
from livingforest_service.letters.parts import Button, Command, Item, Letter, Link, Part, Sheet, shell_last
from livingforest_service.letters.reader import SeasonReader
from livingforest_service.letters.translation import _


def invitation(reader: SeasonReader) -> Letter:
    season, account = reader.season, reader.account
    host = names.plain(season["organiser"] or "")
    what = _("In a season you answer once, and its games are then set up for you, a few at a time.")
    about: list[Item] = [what, season_format(season)]
    if season["begins_by"]:
        day = names.day(season["begins_by"], ZoneInfo(account.time_zone))
        about.append(_("It begins once all have answered, when its organiser starts it, or on {day}.", day=day))
    ways_out: list[Item] = [*offers.stopping(account), *(offers.blocking(host) if account.reply_to else [])]
    parts = [Part("", [*_button(reader, _("Answer in your browser")), offers.what_it_is()])]
    parts += [Part(season_title(season), about), _answering(reader), _in_the_other_language(reader)]
    parts += [club.entrants(season), Part("", ways_out)]
    # Its reader may not know the organiser, who should not get to write their subject lines.
    return Letter(
        f"{_subject(reader)}: {_('{host} invites you to a season', host=host)}",
        _("An invitation to a season"),
        _("{host} invites you to a season of Living Forest.", host=host),
        shell_last(parts),
    )


def begun(reader: SeasonReader) -> Letter:
    season = reader.season
    count = sum(each["answer"] == "joined" for each in season["players"])
    lead: list[Item] = [_("It has {count} players.", count=count), season_format(season), season_headline(season)]
    if season["answer"] == "joined":
        lead.append(_("Each of your games sends its own mails, and you play by those. More follow as these end."))
    lead += [_("The final standings will be mailed to you."), *_button(reader, _("Open the season in your browser"))]
    steps = [_ready(reader, f"season {season['id']}", _("its standings and games"))]
    if reader.account.reply_to:
        steps += club.season_steps(season, partial(_ready, reader))
    parts = [Part("", lead), *club.games(season, reader.account.now), club.entrants(season), Part("", steps)]
    opening = _('The season "{title}" has begun.', title=season_title(season))
    return _letter(reader, _("The season has begun"), opening, parts)


def ended(reader: SeasonReader) -> Letter:
    season, table = reader.season, club.standings(reader.season)
    lead: list[Item] = [season_format(season)]
    if season["phase"] == "over":
        gist = _("Final standings")
        lead.append(_("The standings are attached as CSV, for a spreadsheet."))
        sheet = Sheet(f"season-{season['id']}.csv", reader.standings_csv())
    else:
        gist, sheet = _("Season cancelled"), None
        lead = [_("It ended before its first game.")]
        if season["began_at"]:
            lead = [_("Any games under way go on, and no longer count for it.")]
        elif sum(each["answer"] == "joined" for each in season["players"]) < 2:
            lead.append(_("Fewer than two players had joined."))
    lead += _button(reader, _("Open the season in your browser"))
    again: list[Item] = [_ready(reader, "lobby", _("the tables at which other members wait for a player"))]
    if reader.account.reply_to:
        again.append(club.how_to_organise())
    parts = [Part(season_title(season), lead), table, Part(_("Play again"), again)]
    return _letter(reader, gist, season_headline(season), parts, sheet)


def _letter(reader: SeasonReader, gist: str, opening: str, parts: list[Part], sheet: Sheet | None = None) -> Letter:
    title = reader.season["title"]
    subject = f"{_subject(reader)}: {gist}" + (f" ({names.plain(title)})" if title else "")
    return Letter(subject, gist, opening, shell_last([*parts, Part("", offers.stopping(reader.account))]), sheet=sheet)


def _subject(reader: SeasonReader) -> str:
    return offers.account_subject(reader.season["id"])


def _button(reader: SeasonReader, label: str) -> list[Item]:
    return [Button(label, reader.url), club.about_the_link()] if reader.url else []


def _ready(reader: SeasonReader, orders: str, detail: str = "") -> Item:
    if reader.account.reply_to is None:
        return Command(f"forest {orders}", detail)
    return offers.ready_for_account(reader.account, reader.season["id"], orders, detail)


def _answering(reader: SeasonReader) -> Part:
    account = reader.account
    if account.reply_to is None:
        answers = [_ready(reader, f"season {answer} {reader.season['id']}") for answer in ("join", "decline")]
        return Part(_("Sign in, then join or decline"), [offers.signing_in(reader.email, account.base_url), *answers])
    return Part(
        _("Reply with one word"),
        [
            _ready(
                reader,
                "join",
                _("play in it") if account.name else _("play in it, and get the rules in one short mail"),
            ),
            _ready(reader, "decline", _("not this time")),
            *offers.about_replies(has_name=account.name is not None),
        ],
    )


def _in_the_other_language(reader: SeasonReader) -> Part:
    other = offers.other_language(current_language())
    with speaking(other):
        if reader.account.reply_to:
            line = _("In English: you are invited to a season of the board game Living Forest. To accept, send this.")
            return Part("", [line, _ready(reader, f"join; language {other}")])
        label = _("In English: your invitation to Living Forest")
        return Part("", [Link(label, f"{reader.url}?lang={other}")] if reader.url else [])
