"""Starting processes and keeping them up."""
