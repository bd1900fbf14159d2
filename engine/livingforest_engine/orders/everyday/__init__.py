"""Orders as people write them: a statement that the grammar refuses is put in its words, and read again.

Every word must be accounted for. One that no phrase or rule explains is left in, and so refuses the statement.
"""
