"""A run as JSON Lines, with all that it takes to compare it where there is no database."""
