"""Routes for the host's monitoring."""

from typing import Any

from livingforest_service.api import answers
from livingforest_service.api.routing import Call, Routes
from livingforest_service.usecases import mailbox, monitoring

PROBE_HEADER = "Forest-Probe"

routes = Routes("Health")


@routes.add("GET", "/healthz", answer=answers.NoticeSchema, public=True)
def health(call: Call) -> dict[str, Any]:
    """200 when Redis accepts writes, else 503."""
    monitoring.check_health(call.service)
    # By this the doctor tells its own service from another at the public address.
    if word := call.request.headers.get(PROBE_HEADER):
        mailbox.is_expected_probe(call.service, word)
    return {"detail": "ok"}
