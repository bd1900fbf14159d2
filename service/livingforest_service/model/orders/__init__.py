"""What a message of orders does to a table and to an account."""
