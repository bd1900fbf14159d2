"""The long-running processes, and what runs beside their main loops."""
