"""The Redis that the service installs and runs for itself when there is no REDIS_URL."""
