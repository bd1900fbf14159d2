from typing import Any

Event = dict[str, Any]
