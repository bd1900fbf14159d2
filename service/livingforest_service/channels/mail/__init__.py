"""Mail out: how a letter becomes a message, and how that is sent."""
