"""`doctor`: checks of a host's set-up, each with its remedy."""
