"""Setting a table, and taking an open seat at one."""

from flask import Blueprint, Response, request
from werkzeug.datastructures import MultiDict

from livingforest_service.errors import Problem
from livingforest_service.model.tables import seating
from livingforest_service.model.tables.lobby import Plan, checked_count, checked_title
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import view_for
from livingforest_service.usecases import accounts, games, lobby, open_seats
from livingforest_service.usecases.service import Service
from livingforest_service.web import forms, levels, pages
from livingforest_service.web.browser import Browser, page_for
from livingforest_service.web.translation import _


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("new_game", __name__)

    @routes.route("/new", methods=["GET", "POST"])
    @page_for(service, "name")
    def new_game(browser: Browser) -> Response:
        refusal = None
        if browser.is_sending:
            try:
                players, plan = _wanted(request.form)
                key = (
                    request.form.get("key") and f"page {request.form['key']} {players} {plan} {plan.options.as_json()}"
                )
                return browser.go(pages.seat_path(lobby.create(service, browser.user, players, plan, None, key).id, 0))
            except Problem as problem:
                refusal = problem
        level = levels.suited_to(service, browser.user, games.entries(service, browser.user)[0])
        return browser.page("new.html", refusal, level=level, sent=request.values)  # a link can fill the form in

    @routes.route("/join/<link>", methods=["GET", "POST"])
    @page_for(service, "anyone")
    def join(browser: Browser, link: str) -> Response:
        table, refusal = open_seats.check_leads_to(service, link), None
        member = table.member_for(browser.user.id) if browser.caller and table.seats(browser.user.id) else None
        if member and (member.joined or table.ended is not None):
            return browser.go(pages.seat_path(table.id, member.number))
        if not member:
            seating.check_has_open_seat(table)
        if browser.caller and browser.is_sending:
            try:
                return _join(browser, table, link)
            except Problem as problem:
                refusal = problem
        return browser.page(
            "join.html",
            refusal,
            view=view_for(table, None),
            then=open_seats.path_of(table),
            kept_seat=member and pages.seat_path(table.id, member.number),
        )

    return routes


def _wanted(form: MultiDict[str, str]) -> tuple[list[str], Plan]:
    players = [player.strip() for player in form.getlist("player") if player.strip()]
    players += [form.get("bot", "bot")] * checked_count(form.get("bots", "0"))
    is_listed, open_seats = "listed" in form, checked_count(form.get("open_seats", "0"))
    if is_listed and not players:  # the tick alone asks for an opponent
        open_seats = max(open_seats, 1)
    plan = Plan(forms.options_in(form), open_seats, checked_title(form.get("title")), is_listed)
    if not (players or plan.open_seats):
        raise Problem("invalid", _("Nobody else would play. Name a friend, leave a seat open or add a bot."))
    return players, plan


def _join(browser: Browser, table: Table, link: str) -> Response:
    service, user = browser.service, browser.user
    if not user.name:
        user = accounts.change_settings(service, user, forms.introduction(request.form))
    joined = lobby.join(service, user, table.id, None, None, link)
    return browser.go(pages.seat_path(table.id, joined.member_for(user.id).number))
