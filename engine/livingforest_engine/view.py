from typing import Any

View = dict[str, Any]
