"""What each mail that is about no game says."""

from functools import partial
from zoneinfo import ZoneInfo

from livingforest_engine.language import current_language, speaking
from livingforest_engine.text import names
from livingforest_service.letters import club, offers, outcomes
from livingforest_service.letters.parts import Button, Command, Item, Letter, Link, Part, Reply
from livingforest_service.letters.reader import AccountReader, ReplyOutcome, Seasons, season_shown
from livingforest_service.letters.translation import _


def code(digits: str, email: str, url: str | None, link: str | None = None, invite: str | None = None) -> Letter:
    button: list[Item] = [Button(_("Sign in"), link), _("Or type the code where you asked for it.")] if link else []
    return Letter(
        _("Your Living Forest sign-in code: {code}", code=digits),
        _("Signing in"),
        _("Your code is {code}.", code=digits),
        [
            Part("", [*button, _("It works once, for 15 minutes. If you did not ask for it, ignore this mail.")]),
            Part(
                _("From a shell"),
                [offers.signing_in(email, url, *(("--invite", invite) if invite else ()), "--code", digits)],
            ),
        ],
    )


def code_to_move(digits: str, account_url: str | None) -> Letter:
    """It holds no link that does the move: sent to a mistyped address, that would give the account away."""
    what = _(
        "It moves your Living Forest account, with its games and invitations, to this address. Type it on the page "
        "where you asked for it, which you can open again. It does not sign you in."
    )
    button = [Button(_("Open your account"), account_url)] if account_url else []
    how_long = _("It works once, for 15 minutes. If you did not ask for it, ignore this mail.")
    return Letter(
        _("Your code to change your Living Forest address: {code}", code=digits),
        _("Changing your address"),
        _("Your code is {code}.", code=digits),
        [Part("", [*button, what, how_long]), Part(_("From a shell"), [Command(f"forest address --code {digits}")])],
    )


def welcome(reader: AccountReader, *, is_again: bool = False) -> Letter:
    why = _(
        "Anyone can write in your name, so nothing in that mail was carried out. Replies to this one are. "
        "If you did not write to us, ignore this mail."
    )
    if is_again:
        why = _("Your reply held none of the orders below, so nothing was done. If you want no game, just ignore this.")
    about = [] if reader.name else [offers.what_it_is()]
    parts = [Part("", [why, *about]), *_games(reader), *_seasons(reader), *_next_steps(reader)]
    if not reader.name:
        parts.append(_in_the_other_language(reader))
    return _letter(_("How to play by mail"), _("Reply to this mail to play."), parts)


def answer(reader: AccountReader, outcome: ReplyOutcome) -> Letter:
    meant = [_ready(reader, each) for each in (*outcome.likely, outcome.rest) if each]
    parts = [Part("", outcomes.told(outcome)), Part(_("If this is what you meant, send it"), meant)]
    parts += club.of_sights(reader.sights, _showing(reader))
    parts += [part for name in outcome.guides if name != "games" for part in outcomes.of_guide(name)]
    if reader.sights and not (outcome.refusal or "games" in outcome.guides):
        shown = season_shown(reader.sights)
        games = [game for game in reader.games if shown and game.summary["season"] == shown]
        reader = reader._replace(games=[game for game in games if not game.summary["ended_at"]])
    parts += _games(reader, even_none="games" in outcome.guides)
    # What is shown of the club has next steps of its own.
    parts += [Part("", [_at_any_time()])] if reader.sights else [*_seasons(reader), *_next_steps(reader)]
    gist = _("Your reply was refused") if outcome.refusal else _("Your reply arrived")
    return Letter(f"{offers.account_subject(season_shown(reader.sights))}: {gist}", gist, f"{gist}.", parts)


def unseated(reader: AccountReader, host: str) -> Letter:
    opening = _("{host} goes on without you, so their invitation needs no answer.", host=names.plain(host))
    return _letter(_("You no longer have that seat"), opening, _next_steps(reader))


def suspended(why: str) -> Letter:
    return _letter(_("Your account is suspended"), _("Nothing in your mail was carried out."), [Part("", [why])])


def _letter(gist: str, opening: str, parts: list[Part]) -> Letter:
    return Letter(f"{offers.account_subject()}: {gist}", gist, opening, parts)


def _games(reader: AccountReader, *, even_none: bool = False) -> list[Part]:
    return [outcomes.of_games(reader.games, reader.time_zone, reader.now)] if reader.games or even_none else []


def _seasons(reader: AccountReader) -> list[Part]:
    return club.of_sights([Seasons(reader.seasons)], _showing(reader)) if reader.seasons and reader.reply_to else []


def _showing(reader: AccountReader) -> club.Showing:
    return club.Showing(partial(_ready, reader), ZoneInfo(reader.time_zone), reader.now)


def _at_any_time() -> str:
    words = {word: names.word(word) for word in ("games", "lobby", "ratings", "season", "help")}
    return _('At any time, reply "{games}", "{lobby}", "{ratings}", "{season}" or "{help}".', **words)


def _next_steps(reader: AccountReader) -> list[Part]:
    browser = [Part("", [Link(_("Play in your browser"), f"{reader.base_url}/")])] if reader.base_url else []
    if reader.reply_to is None:
        command = Command(f"forest new {offers.bot()}", offers.about_first_bot())
        return browser or [Part(_("From a shell"), [command])]
    words = {
        word: names.word(word) for word in ("new", "name", "timezone", "quiet", "help", "ratings", "player", "season")
    }
    starting: list[Item] = [
        _ready(reader, f"new {offers.bot()}", offers.about_first_bot()),
        _ready(reader, "lobby", _("the tables at which other members wait for a player")),
        _(
            'To play friends, reply "{new}" and up to three names or addresses, as in "{new} ana@example.org bot". '
            "It counts only on the first line.",
            **words,
        ),
    ]
    if not reader.name:
        starting.append(_('To choose the name that others see, begin that line with "{name} Ana;".', **words))
    more: list[Item] = [
        _ready(reader, "games", _("your games, and which of them wait for you")),
        _ready(reader, "rules", _("the game in one short mail")),
        _ready(reader, "cards", _("what each animal and tree costs and gives")),
        _('For the club, reply "{ratings}", "{player} Ana" or "{season}".', **words),
        _(
            'You can also reply "{name} Ana", "{timezone} Europe/Madrid" or "{quiet} 22:00-08:00". '
            '"{help}" lists every order.',
            **words,
        ),
    ]
    return [Part(_("Start a game"), starting), Part(_("Or reply with one of these"), more), *browser]


def _in_the_other_language(reader: AccountReader) -> Part:
    other = offers.other_language(current_language())
    with speaking(other):
        return Part("", [_("In English: to get this mail in English, send this."), _ready(reader, f"language {other}")])


def _ready(reader: AccountReader, orders: str, detail: str = "") -> Reply:
    return offers.ready_for_account(reader, season_shown(reader.sights), orders, detail)
