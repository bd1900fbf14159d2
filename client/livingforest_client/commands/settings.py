"""Your account's settings, and the profiles saved on this machine."""

from typing import Annotated

import typer

from livingforest_client import config
from livingforest_client.errors import ForestError
from livingforest_client.invocation import DEFAULT_URL, Invocation
from livingforest_client.shapes import AccountChange, Json
from livingforest_client.terminal import layout, streams
from livingforest_client.translation import _


def me_command(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Your name at the table.")] = None,
    time_zone: Annotated[str | None, typer.Option(metavar="ZONE", help="The zone of times in mails.")] = None,
    notices: Annotated[str | None, typer.Option(metavar="turn|none", help="A mail for each turn, or none.")] = None,
    quiet: Annotated[str | None, typer.Option(metavar="FROM-TO|none", help="Hours in which notices wait.")] = None,
    webhook: Annotated[str | None, typer.Option(metavar="URL|none", help="Post notices there too.")] = None,
    revoke_links: Annotated[
        bool, typer.Option("--revoke-links", help="End all mailed links and reply addresses.")
    ] = False,
) -> None:
    """Show your account, or change it.

    Examples:
      forest me
      forest me --name winter --time-zone Europe/Madrid
      forest me --notices none --webhook https://hooks.slack.com/services/...
      forest me --quiet 22:00-08:00
    """
    run: Invocation = ctx.obj
    changes = AccountChange()
    if name is not None:
        changes["name"] = name
    if time_zone is not None:
        changes["time_zone"] = time_zone
    chosen: Json = {} if notices is None else {"mail": notices}
    if quiet is not None:
        chosen["quiet"] = None if quiet == "none" else quiet
    if webhook is not None:
        chosen["webhook"] = None if webhook == "none" else {"url": webhook}
    if chosen:
        changes["notices"] = chosen
    if revoke_links:
        run.client.http.send_once("DELETE", "/v1/me/links")
        streams.say(_("The links and reply addresses in your earlier mails no longer work."))
    me = run.client.update_me(**changes) if changes else run.client.me()
    if run.json:
        streams.show_json(me)
        return
    rows = [
        (_("Name"), me["name"]),
        (_("Address"), me["email"]),
        *([(_("Moving to"), new)] if (new := me.get("moving_to")) else []),
        (_("Played by"), _("a script") if me.get("script") else _("a person")),
        (_("Server"), run.url),
        (_("Language"), me["language"] or "auto"),
        (_("Time zone"), me["time_zone"]),
        (_("Notices"), ", ".join([me["notices"]["mail"], *(kind for kind, on in me["notices"].items() if on is True)])),
        (_("Quiet hours"), me["notices"]["quiet"] or "-"),
        (_("Webhook"), me["notices"]["webhook"]["format"] if me["notices"]["webhook"] else "-"),
        (_("Away until"), me["away_until"] or "-"),
        (_("Days away left"), str(me["away_days_left"])),
        (_("Blocked"), ", ".join(me.get("blocked", ())) or "-"),
    ]
    streams.show(layout.columns(rows))


def language_command(
    ctx: typer.Context, language: Annotated[str | None, typer.Argument(metavar="[en | es | auto]")] = None
) -> None:
    """Choose the language of your screens and mails.

    Examples:
      forest language es
      forest language auto    # follow the locale again
      forest language         # print the choice

    Orders are understood in both languages, whichever you choose.
    """
    run: Invocation = ctx.obj
    me = run.client.me() if language is None else run.client.update_me(language=_choice(language))
    if language is not None:
        run.remember_language(me["language"])
    if run.json:
        streams.show_json({"language": me["language"]})
    elif language is None:
        streams.show([me["language"] or "auto"])
    else:
        streams.say(_("Your language is now {language}.", language=me["language"] or "auto"))
        if run.given("language") and run.language != me["language"]:
            streams.say(_("FOREST_LANGUAGE is set, and takes the place of this choice until you unset it."))


def _choice(typed: str) -> str | None:
    from livingforest_engine.language import language_of
    from livingforest_engine.orders.vocabulary import LANGUAGE_NAMES, fold

    if (name := language_of(fold(typed))) != "auto" and name not in LANGUAGE_NAMES:
        raise ForestError("usage", _('There is no language "{name}". Choose en, es or auto.', name=typed))
    return LANGUAGE_NAMES.get(name)


def profiles_command(
    ctx: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[list | use NAME | remove NAME]")] = None,
) -> None:
    """List your saved sign-ins, or switch to another.

    Examples:
      forest profiles
      forest login --profile club --url https://club.example    # make one
      forest status --profile club    # use it once
      forest profiles use club        # use it from now on
    """
    run: Invocation = ctx.obj
    match words or ["list"]:
        case ["list"]:
            _list_profiles(run)
            return
        case ["use", name]:
            run.check_profile(name)
            config.use_profile(name)
            answer, remark = {"current": name}, _("Now using the profile {name}.", name=name)
            if overriding := [f"FOREST_{key.upper()}" for key in ("profile", "url", "token") if run.given(key)]:
                remark += " " + _("Unset {variables} for it to take effect.", variables=", ".join(overriding))
        case ["remove", name]:
            run.check_profile(name)
            config.remove_profile(name)
            answer, remark = {"removed": name}, _("Removed the profile {name}. No token was revoked.", name=name)
        case _other:
            raise ForestError("usage", _('Use "forest profiles" alone, or with "use NAME" or "remove NAME".'))
    if run.json:
        streams.show_json(answer)
    else:
        streams.say(remark)


def _list_profiles(run: Invocation) -> None:
    found = [
        (name, name == run.profile_name, profile.get("url", DEFAULT_URL), "token" in profile)
        for name, profile in sorted(run.profiles.items())
    ]
    if run.json:
        keys = ("name", "current", "url", "signed_in")
        streams.show_json({"profiles": [dict(zip(keys, facts, strict=True)) for facts in found]})
    elif found:
        rows = [
            (f"{'*' if is_current else ' '} {name}", url if is_signed_in else _("{url} (signed out)", url=url))
            for name, is_current, url, is_signed_in in found
        ]
        streams.show(layout.columns(rows))
    else:
        streams.say(_("No sign-in is saved yet."))
        streams.suggest(run.command("login"))
