"""Setting a season."""

import re

from flask import Blueprint, Response, request
from werkzeug.datastructures import MultiDict

from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model.club.entering import SeasonPlan
from livingforest_service.model.names import name_key
from livingforest_service.model.tables.lobby import checked_title
from livingforest_service.model.user import User
from livingforest_service.usecases import seasons
from livingforest_service.usecases.service import Service
from livingforest_service.web import forms, pages
from livingforest_service.web.browser import Browser, page_for
from livingforest_service.web.translation import _


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("new_season", __name__)

    @routes.route("/seasons/new", methods=["GET", "POST"])
    @page_for(service, "name")
    def new_season(browser: Browser) -> Response:
        refusal = None
        if browser.is_sending:
            try:
                plan = _wanted(request.form, browser.user)
                key = request.form.get("key") and f"page {request.form['key']} {plan} {plan.options.as_json()}"
                return browser.go(pages.season_path(seasons.create(service, browser.user, plan, key)["id"]))
            except Problem as problem:
                refusal = problem
        nearest = {name: str(number) for name, number in refusal.extra.get("nearest", {}).items()} if refusal else {}
        return browser.page("club/new_season.html", refusal, nearest=nearest, sent=request.form.to_dict() | nearest)

    return routes


def _wanted(form: MultiDict[str, str], organiser: User) -> SeasonPlan:
    players = _players_in(form.get("players", ""))
    is_named = {name_key(organiser.shown_name), name_key(organiser.email)} & set(map(name_key, players))
    if "playing" in form and not is_named:
        players.insert(0, organiser.shown_name)
    games_each = form.get("games_each", "").strip()
    return SeasonPlan(
        checked_title(form.get("title")),
        players,
        forms.options_in(form),
        _number(form.get("table_size", "2")),
        _number(games_each) if games_each else None,
    )


def _players_in(text: str) -> list[str]:
    """A name can hold a comma and never an @, so only a line of pasted addresses is split further."""
    parts = (part for line in text.splitlines() for part in (re.split("[,;]", line) if "@" in line else [line]))
    return [part.strip() for part in parts if part.strip()]


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", text):
        raise Problem("invalid", _('"{text}" is no whole number. Give one such as 3.', text=plain(text[:20])))
    return int(text)
