"""Delivery reports that are no bounce."""

from livingforest_service.model.incoming_mail import Incoming
from livingforest_service.model.work.names import Work
from livingforest_service.usecases.service import Service


def accept(service: Service, reply: Work, incoming: Incoming) -> None:
    service.store.stats.count("reports", incoming.cause)
