"""One run of `forest`: its server, token, game and language, from flags, then the environment, then the config file."""

import os
import shlex
from contextlib import ExitStack, suppress
from functools import cached_property
from itertools import chain, takewhile

from livingforest_client import config
from livingforest_client.api import Client
from livingforest_client.connection import server_url
from livingforest_client.errors import ForestError
from livingforest_client.invites import Invite
from livingforest_client.shapes import Json
from livingforest_client.translation import _
from livingforest_engine.view import ENDED

DEFAULT_URL = "http://127.0.0.1:8000"


class Invocation:
    def __init__(self) -> None:
        self.flags: dict[str, str] = {}
        self.json = False
        self.may_make_profile = False
        self.language = "en"
        self.invite: Invite | None = None
        self.way_in = ["login"]  # The command to suggest after `unauthenticated`.
        self._held = ExitStack()

    def close(self) -> None:
        self._held.close()

    @cached_property
    def _config(self) -> tuple[str, dict[str, config.Profile]]:
        return config.load()

    @property
    def profiles(self) -> dict[str, config.Profile]:
        return self._config[1]

    @property
    def profile_name(self) -> str:
        return self.given("profile") or self._config[0]

    @property
    def profile(self) -> config.Profile:
        if self.given("profile") not in (None, config.DEFAULT_PROFILE) and not self.may_make_profile:
            self.check_profile(self.profile_name)
        return self.profiles.get(self.profile_name, {})

    def check_profile(self, name: str) -> None:
        if name not in self.profiles:
            login = shlex.join(["forest", "login", "--profile", name])
            detail = _(
                'There is no profile "{name}". See "forest profiles", or make it: {login}', name=name, login=login
            )
            raise ForestError("usage", detail)

    def save_profile(self, profile: config.Profile) -> None:
        config.save_profile(self.profile_name, profile)
        self.profiles[self.profile_name] = profile

    @cached_property
    def url(self) -> str:
        return server_url(self.given("url") or self.profile.get("url") or DEFAULT_URL)

    @property
    def token(self) -> str:
        if token := self.given("token") or self.saved("token"):
            return token
        detail = _("You are not signed in to {url}.", url=self.url)
        if self.profile.get("token"):
            detail += " " + _("The saved sign-in is for {url}.", url=self.saved_url)
        raise ForestError("unauthenticated", detail)

    @cached_property
    def client(self) -> Client:
        """The signed-in connection."""
        client = self.connect(self.token)
        client.http.on_answer = self._hear_language
        return client

    def connect(self, token: str | None = None) -> Client:
        return self._held.enter_context(Client(self.url, token, language=self.language))

    def given(self, setting: str) -> str | None:
        """A flag, else a variable. --profile is a flag too, so its server and token beat the variables."""
        if setting in self.flags:
            return self.flags[setting]
        if setting in ("url", "token") and "profile" in self.flags and setting in self.profile:
            return None
        return os.environ.get(f"FOREST_{setting.upper()}", "").strip() or None

    def speak_as_remembered(self) -> None:
        """Choose the language before the server has been heard from."""
        choice = None
        if not self.json:
            with suppress(ForestError):  # A command that needs the config file will say what is wrong with it.
                choice = self.profile.get("language")
        self.speak(choice)

    def speak(self, choice: str | None) -> None:
        """Speak FOREST_LANGUAGE, else the player's choice, else the locale's language. JSON is always English."""
        if self.json:
            return
        from livingforest_engine.language import LANGUAGES, language_of, preferred_language, speaking

        forced = language_of(self.given("language") or "")
        language = preferred_language(os.environ, forced, choice)
        if language != self.language:
            self.language = language
            self._held.enter_context(speaking(language))
        if forced and forced not in LANGUAGES:
            detail = _(
                "FOREST_LANGUAGE is {found}, and must be one of: {known}.", found=forced, known=", ".join(LANGUAGES)
            )
            raise ForestError("usage", detail)

    def remember_language(self, choice: str | None) -> None:
        """Keep the player's choice for commands that see no view, unless the profile is another account's."""
        with suppress(ForestError):  # The server has it, and every view brings it again.
            if self.profile.get("token", self.token) == self.token and self.profile.get("language") != choice:
                rest = {key: value for key, value in self.profile.items() if key != "language"}
                self.save_profile(rest | ({"language": choice} if choice else {}))

    def _hear_language(self, answer: Json) -> None:
        """A view and an account both tell the player's choice."""
        player = answer.get("view", answer).get("you") or answer
        if "language" in player and not self.json:
            self.speak(player["language"])
            if not self.given("token"):
                self.remember_language(player["language"])

    @property
    def saved_url(self) -> str:
        return server_url(self.profile.get("url") or DEFAULT_URL)

    def saved(self, setting: str) -> str | None:
        """A saved token or game holds only for the server that it was saved for."""
        return self.profile.get(setting) if self.saved_url == self.url else None

    def set_flag(self, name: str, value: str) -> None:
        # An unset shell variable must not quietly select another game or account.
        if not value.strip():
            raise ForestError("usage", _("The {name} is empty. Give one, or leave it out.", name=name))
        self.flags[name] = value.strip()

    def follow(self, invite: Invite) -> None:
        """A link chooses the server only for someone who has none, so it can never draw a token elsewhere."""
        self.invite, self.way_in = invite, ["login", "--invite", invite.link]
        if invite.server and not any(self.given(each) or each in self.profile for each in ("url", "token")):
            self.url = server_url(invite.server)

    def named_game(self, argument: str | None = None) -> str | None:
        if argument is not None:
            self.set_flag("game", argument)
        return self.given("game") or self.saved("game")

    def game(self, argument: str | None = None) -> str:
        """The game named; else the only running one, the only lobby joined, or the latest finished one."""
        if named := self.named_game(argument):
            return named
        found: dict[str, list[str]] = {
            kind: [] for kind in ("running", "lobby", "left", "over", "invited", "cancelled")
        }
        for game in self.client.games():
            has_left = game.get("left") in ("resigned", "removed")
            kind = game["phase"] if game["phase"] in found else "left" if has_left else "running"
            found["invited" if kind == "lobby" and game["invited"] else kind].append(game["id"])
            if kind == "over" or (kind == "cancelled" and (found["running"] or found["lobby"])):
                break
        del found["cancelled"][1:]
        if games := next(filter(None, found.values()), None):
            return only(games)
        raise ForestError("usage", _("You have no games yet. Start one: {new}", new=self.first_game()))

    def finished_game(self, argument: str | None = None) -> str:
        """The game named; else the latest finished one; else any, of which the server will say that it is not over."""
        if named := self.named_game(argument):
            return named
        games = self.client.games()
        if (first := next(games, None)) is None:
            return self.game()
        return next((game for game in chain([first], games) if game["phase"] == "over"), first)["id"]

    def lobby(self, argument: str | None = None, *, invited: bool = False) -> str:
        """The game named; else the only lobby that you have joined, or with `invited` have yet to."""
        if named := self.named_game(argument):
            return named
        unfinished = takewhile(lambda game: game["phase"] not in ENDED, self.client.games())
        if found := [game["id"] for game in unfinished if game["phase"] == "lobby" and game["invited"] == invited]:
            return only(found)
        detail = _("You have no invitation.") if invited else _("No game of yours is waiting to begin.")
        raise ForestError("usage", detail)

    def command(self, *words: str, game: str | None = None) -> str:
        """A command to suggest, which reaches the same server as this one."""
        flags = [word for name in ("profile", "url") if name in self.flags for word in (f"--{name}", self.flags[name])]
        return shlex.join(["forest", *words, *flags, *(["--game", game] if game else [])])

    def first_game(self) -> str:
        """The command to suggest to a newcomer."""
        from livingforest_engine.text.levels import FIRST_LEVEL

        return self.command("new", f"bot:{FIRST_LEVEL}")

    def game_command(self, *words: str) -> str:
        """A command to suggest, which reaches the same game as this one."""
        return self.command(*words, game=self.flags.get("game"))


def only(games: list[str]) -> str:
    """The one game among these, since a command never guesses between several."""
    if len(games) > 1:
        detail = _("That could mean any of {games}. Choose with --game or FOREST_GAME.", games=", ".join(games))
        raise ForestError("usage", detail)
    return games[0]
