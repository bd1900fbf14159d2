"""Why a mail did not arrive, going by a server's words: the same for a refusal at RCPT and for a delivery report.

Servers give status codes loosely, so words outweigh them, and any sign of another cause outweighs a dead address.
"""

import re
from enum import StrEnum

from livingforest_engine.orders.vocabulary import fold

LONGEST_QUOTATION = 300


class Cause(StrEnum):
    DEAD = "dead"  # the recipient's address does not exist, which alone is a bounce
    HOST = "host"  # the sender, its domain, a rate, a policy or signing in
    FULL = "full"  # a quota, or a mailbox that takes no more for now
    UNCLEAR = "unclear"
    DELAYED = "delayed"  # a report of a mail that is still on its way, or has arrived


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


# Addresses, links and hosts, whose words say nothing. The bounds keep the search linear.
_NAME = re.compile(r"https?://\S{1,500}|[\w.+=-]{1,64}@[\w.-]{1,255}\w|\b(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b")
_LOCAL_PART = re.compile(r"[\w.+=-]{1,64}@")
_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_PASSING_CODE = re.compile(r"(?:^|smtp; ?|said: )4[25]\d\b", re.MULTILINE)
# RFC 3463 and 7505: no such mailbox or domain, a bad or moved address, no route.
_DEAD_STATUSES = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.4.4"}
_VAGUE_STATUSES = {"5.0.0", "5.1.0", "5.3.0", "5.5.0"}
_HOST_STATUS = re.compile(r"[45]\.(?:7\.\d+|1\.[78]|4\.5)")

_HOST = _any_of(
    r"(?<!to )(?<!to the )senders?|(?<!before )sending|originator|mail from|from:? (?:address|header|domain|field)",
    r"reply-to|headers?|verification failed|smarthost|api key|smtp (?:access|user|account)|invalid host ?name|dns mx",
    r"origen|emisor|envios?|autentic\w+|registro inverso|su servidor",
    r"return.path|reverse.path|envelope.from|remitente|absender\w*|expediteur",
    r"your (?:ip|domain|host|server|network|account|(?:e-?mail )?address)|client host|helo|ehlo|ptr|r?dns ?bl|rdns",
    r"reverse (?:dns|lookup|hostname)",
    r"domain (?:name |of )?ourdomain|ourdomain\W{1,3}(?:does|has no|is not|not|unknown)",
    r"spf|dkim|dmarc|spam\w*|junk|abuse|virus|reputation|polic(?:y|ies)",
    r"block\w*|(?:black|deny|gr[ae]y).?list\w*|banned",
    r"(?:un)?auth(?:enticat\w+|ori[sz]\w+)?|(?:log|sign)(?:ged|ed)?[ -]?in|password|credentials|(?:start)?tls",
    r"relaying|relay (?:access|not|denied)|(?:to|no|not|cannot|open) relay|not (?:verified|owned)",
    r"unverified(?! address: unknown)|sandbox",
    r"too many|throttl\w+|(?:rate.?)?limit(?:s|ed|ing)?|rate|hourly|daily|(?:per|last|this|an|a) (?:minute|hour|day)",
    r"(?<!timeout )exceed\w*|excessive|allowance|volume|frequen\w+|slow down|has (?:sent|mailed)",
    r"ip|(?:\d{1,3}\.){3}\d{1,3}\W{1,3}(?:has|is|was|may|sent)|(?<!not )listed|outbound|outgoing",
    r"(?:allowed|permitted|permission) to send|(?:may not|cannot) send (?:as|from|more)",
)
_FULL = _any_of(r"(?:over.?)?quota|full|storage|(?:disk|out of|no) space|too (?:quickly|fast|often|much)|cuota|lleno")
_PASSING = _any_of(r"temporar\w+|later|for now|right now|at (?:this|the) (?:time|moment)|busy|timed out")

_WHO = r"(?:user(?:name)?|recipient|mail ?box|address(?:ee)?|account|alias|person|local.part|e-?mail|domain|host)s?"
_DEAD = _any_of(
    rf"(?:unknown|invalid|bad|inactive|disabled|non-?existent|unroute?able|no such|no valid) (?:\S+ ){{0,2}}{_WHO}",
    rf"not an? (?:valid|known|active) {_WHO}|no (?:mailbox|account|user|one)\b.{{0,30}}(?:here|name|address|found)",
    rf"{_WHO}\b.{{0,50}}\b(?:unknown|invalid|disabled|deactivated|discontinued|deleted|inactive|terminated)",
    rf"{_WHO}\b.{{0,50}}\b(?:not|no longer) (?:be |been )?(?:exists?|found|known|valid|active|in use|recogni[sz]ed)",
    rf"{_WHO}\b.{{0,30}}\bnot (?:listed|registered|here)|unrecogni[sz]ed {_WHO}|(?:nobody|no one) .{{0,20}}name",
    r"no longer (?:works|employed|with (?:us|the))|has left the",
    r"(?:not|no longer) ha(?:ve|s) an? .{0,20}(?:account|mailbox)|has no (?:account|mailbox)|not exist",
    r"mailbox (?:is )?unavailable|(?:account|mailbox) (?:is |was |has been )?(?:closed|removed)",
    r"(?:not|cannot|unable to) (?:find|locate) (?:\S+ ){0,2}" + _WHO,
    r"5\.4\.1 .{0,20}recipient address rejected",  # all that Microsoft 365 says of an unknown address
    r"(?:usuario|destinatario|buzon) (?:desconocido|inexistente|no encontrado)|no existe|n'existe pas|existiert nicht",
    r"no se ha encontrado la direccion|destinatario no es valid\w",
)
# Without a status, a disabled "account" or an unknown "domain" may as well be the host's.
_RECIPIENT = _any_of(
    r"users?|recipients?|mail ?box|address(?:ee)?|alias|person|nobody|no one|employed|works|has left|theirdomain",
    r"you tried to reach|usuario|destinatario|buzon|direccion",
)
_PLAINLY_DEAD = _any_of("no such user|user unknown|unknown user")  # even with the status of a policy


def cause_of(words: str, sender: str, recipient: str = "") -> Cause:
    """`sender` is our address, and `recipient` the player's if it is known."""
    text = _without_names(words, sender.lower(), recipient.lower())
    statuses = set(_STATUS.findall(text)) - _VAGUE_STATUSES
    if statuses & {"4.2.2", "5.2.2"}:
        return Cause.FULL
    if _HOST.search(text) or (any(map(_HOST_STATUS.fullmatch, statuses)) and not _PLAINLY_DEAD.search(text)):
        return Cause.HOST
    if _FULL.search(text):
        return Cause.FULL
    if _PASSING.search(text) or _PASSING_CODE.search(text) or any(status[0] == "4" for status in statuses):
        return Cause.UNCLEAR
    has_dead_status = bool(statuses) and statuses <= _DEAD_STATUSES
    return Cause.DEAD if has_dead_status or (_DEAD.search(text) and _RECIPIENT.search(text)) else Cause.UNCLEAR


def is_beyond_doubt(words: str) -> bool:
    """Of words whose cause is `DEAD`: whether no relay would say them of the account that sends."""
    return bool(_PLAINLY_DEAD.search(fold(words)) or _DEAD_STATUSES & {*_STATUS.findall(words)})


def quoted(words: str) -> str:
    """A server's words as one short line for the host, without anybody's address or reply token."""
    line = "".join(letter if letter.isprintable() else " " for letter in words[: 4 * LONGEST_QUOTATION])
    return " ".join(_LOCAL_PART.sub("...@", line).split())[:LONGEST_QUOTATION]


def _without_names(words: str, sender: str, recipient: str) -> str:
    ours = {sender: "sender", sender.rpartition("@")[2]: "ourdomain"}
    theirs = {recipient: "address", recipient.rpartition("@")[2]: "domain theirdomain"}
    known = ours | theirs
    text = re.sub("n['\u2019]t\\b", " not", fold(words))
    return " ".join(_NAME.sub(lambda name: known.get(name[0], "name"), text).split())
