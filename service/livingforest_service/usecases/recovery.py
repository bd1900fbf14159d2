"""Getting games going again after the store has gone back to an earlier moment."""

from livingforest_service.model.tables import attendance
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases.service import Service


def remind_everyone(service: Service) -> int:
    """Returns how many reminders are now owed."""
    tables, count = service.store.tables, 0
    for table in tables.every():
        if attendance.awaited_at(table):
            committed = tables.commit(table.id, Receipt.for_request("host", None), attendance.remind_after_loss)
            count += committed.outcome["reminded"]
    return count
