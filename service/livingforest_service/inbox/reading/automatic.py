"""Mail that no person wrote."""

import re

from livingforest_engine.orders.vocabulary import fold
from livingforest_service.inbox.reading.mime import Part, decode_words

_ROBOT_HEADERS = (
    "X-Autoreply",
    "X-Autorespond",
    "X-Autoresponder",
    "X-Autoreply-From",
    "X-Mail-Autoreply",
    "X-MS-Exchange-Inbox-Rules-Loop",
    "X-MS-Exchange-Generated-Message-Source",
)
_ROBOT_PRECEDENCES = ("auto_reply", "auto-reply", "bulk", "junk", "list")
_ROBOT_TYPES = ("multipart/report", "message/disposition-notification", "text/vnd.google.email-reaction+json")
# At the start of a subject, where a person's reply has "Re:".
_ROBOT_SUBJECT = re.compile(
    r"\W{0,3}(?:auto(?:mat\w{1,8})?[ -]?(?:generated )?(?:reply|respon[sd]|answer|acknowledg|message|noti[cf])"
    r"|automatische antwort|autosvar|auto:|ausente:|.{0,200}[(\[](?:out of (?:the )?office|fuera de la oficina)"
    r"|out[ -]of[ -](?:the[ -])?office|away from (?:the |my )?(?:office|desk|e?mail)"
    r"|(?:vacation|holiday|absence|away) (?:reply|respon|notice|notification|message|auto)|abwesenheit"
    r"|(?:respuesta|contestacion|mensaje|reponse|risposta|resposta) automati|fuera de (?:la )?oficina)"
)


def is_automatic(mail: Part, envelope_sender: str | None) -> bool:
    return_paths = mail.headers("Return-Path")[:1] if envelope_sender is None else [envelope_sender]
    return (
        any(not path.strip("<> ") for path in return_paths)
        or mail.keyword("Auto-Submitted") not in ("", "no")
        or any(mail.keyword(name) in _ROBOT_PRECEDENCES for name in ("Precedence", "X-Precedence"))
        or any(mail.headers(name) and mail.keyword(name) != "no" for name in _ROBOT_HEADERS)
        or any(part.type in _ROBOT_TYPES or part.keyword("Content-Disposition") == "reaction" for part in mail.walk())
        or bool(_ROBOT_SUBJECT.match(fold(decode_words(mail.header("Subject")))))
    )
