"""Mail that a provider posts to the `web` process, for a host with no port 25."""
