"""What the workers are owed: tasks, which change a game, and notices, which tell someone."""
