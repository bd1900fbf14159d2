"""What `expert` would have played, and why: the data behind hints and reviews. `text/` puts it in words."""
