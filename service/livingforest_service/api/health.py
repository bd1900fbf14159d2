"""Routes for the host's monitoring."""

from typing import Any

from livingforest_service.api import answers
from livingforest_service.api.routing import Call, Routes
from livingforest_service.usecases import monitoring

routes = Routes("Health")


@routes.add("GET", "/healthz", answer=answers.NoticeSchema, public=True)
def health(call: Call) -> dict[str, Any]:
    """200 when Redis accepts writes, else 503."""
    monitoring.check_health(call.service)
    return {"detail": "ok"}
