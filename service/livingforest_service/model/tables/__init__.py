"""A table through its life, from the lobby to the end, and what each person may see of it."""
