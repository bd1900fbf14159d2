"""Players who have no shell: one with a browser that runs no JavaScript, and one with only a mailbox."""

import re
import uuid
from email.message import EmailMessage
from html.parser import HTMLParser
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

from livingforest_service.inbox.intake import take
from tests.service.pages import words
from tests.service.world import text_of
from tests.support.replying import reply_to

HELP = "forest+help@example.net"


class _Controls(HTMLParser):
    """Each link and button with its label, and a button also with its form."""

    def __init__(self, html):
        super().__init__()
        self.found, self._form, self._control, self._select = [], None, None, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self._form = SimpleNamespace(id=attrs.get("id"), action=attrs.get("action", ""), fields={}, typed=set())
        elif tag == "a" or (tag == "button" and attrs.get("type") != "button" and "disabled" not in attrs):
            self._control = SimpleNamespace(label="", attrs=attrs, form=tag == "button" and self._form)
            self.found.append(self._control)
        elif tag in ("input", "select", "textarea") and "name" in attrs:
            self._select, kind = attrs["name"], attrs.get("type")
            if kind != "hidden":
                self._form.typed.add(attrs["name"])
            if tag != "select" and (kind not in ("checkbox", "radio") or "checked" in attrs):
                self._form.fields[attrs["name"]] = attrs.get("value", "on" if kind == "checkbox" else "")
        elif tag == "option" and ("selected" in attrs or self._select not in self._form.fields):
            self._form.fields[self._select] = attrs["value"]

    def handle_endtag(self, tag):
        if tag in ("a", "button"):
            self._control = None

    def handle_data(self, data):
        if self._control:
            self._control.label += data


class Phone:
    """It can do only what its page offers."""

    def __init__(self, world, name, language="en"):
        self.world, self.name, self.email = world, name, f"{name}@example.org"
        self.cookies = world.app.test_client()
        self._headers = {"Accept-Language": language, "Accept": "text/html"}

    def open(self, url):
        parts = urlsplit(url)
        return self._shown(self.cookies.get(parts.path, query_string=parts.query, headers=self._headers))

    def reload(self):
        return self.open(self.path)

    def tap(self, label, form=None, **typed):
        """The first link or button that begins so and has those fields. None leaves a box unticked."""
        for control in self._controls:
            if " ".join(control.label.split()).startswith(label):
                if not (control.form or typed or form):
                    return self.open(urljoin(self.path, control.attrs["href"]))
                if control.form and typed.keys() <= control.form.typed and form in (None, control.form.id):
                    return self._submit(control, typed)
        raise AssertionError(f"Nothing is labelled {label!r} with {list(typed)} on: {self.text}")

    def offers(self, label):
        return any(" ".join(each.label.split()).startswith(label) for each in self._controls)

    def sign_in(self, start="/"):
        self.open(start).tap("Mail me a code", email=self.email)
        return self.tap("Sign in", code=self.code())

    def sign_up(self):
        return self.sign_in().tap("Go on", name=self.name)

    def code(self, address=None):
        self.world.work()
        subjects = " ".join(mail["Subject"] for mail in self.world.mailbox.to(address or self.email))
        return re.findall(r"\b\d{8}\b", subjects)[-1]

    def last_mail(self, address=None):
        self.world.work()
        return self.world.mailbox.to(address or self.email)[-1]

    def _submit(self, button, typed):
        pressed = {button.attrs["name"]: button.attrs.get("value", "")} if "name" in button.attrs else {}
        data = {name: value for name, value in (button.form.fields | typed | pressed).items() if value is not None}
        path = urlsplit(urljoin(self.path, button.form.action)).path
        return self._shown(self.cookies.post(path, data=data, headers=self._headers))

    def _shown(self, response):
        if response.status_code == 303:
            return self.open(response.location)
        self.page, self.path, self.text = response, response.request.path, words(response)
        self.status, self._controls = response.status_code, _Controls(response.text).found
        return self


class Correspondent:
    """Each method gives the mail that answers, if one does."""

    def __init__(self, world, name, shown_as=""):
        self.world, self.email = world, f"{name}@example.org"
        self.sender = f"{shown_as} <{self.email}>" if shown_as else self.email

    @property
    def mails(self):
        return self.world.mailbox.to(self.email)

    def write(self, text="Hello", to=HELP):
        return self._send(fresh_mail(self.sender, to, text), to)

    def reply(self, typed, mail=None):
        mail = self.mails[-1] if mail is None else mail
        return self._send(reply_to(mail, typed, From=self.sender), mail["Reply-To"])

    def tap(self, mailto):
        parts = urlsplit(mailto)
        return self.write(parse_qs(parts.query)["body"][0], unquote(parts.path))

    def _send(self, data, to):
        before = len(self.mails)
        self.was_taken = take(self.world.service, data, [str(to)], self.email)
        self.world.work()
        return self.mails[before] if len(self.mails) > before else None


def fresh_mail(sender, to, text="Hello", **headers):
    mail = EmailMessage()
    usual = {"From": sender, "To": to, "Subject": "A question", "Message-ID": f"<{uuid.uuid4().hex}@example.org>"}
    for name, value in (usual | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        mail[name] = value
    mail.set_content(text)
    return mail.as_bytes(policy=mail.policy.clone(linesep="\r\n"))


def said_in(mail):
    return " ".join(text_of(mail).split())


def link_in(mail, kind):
    return re.search(rf"\S+/{kind}/\S+", text_of(mail))[0]
