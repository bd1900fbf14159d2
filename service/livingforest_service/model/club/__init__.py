"""What reaches beyond one game: results, ratings, members' records and seasons."""
