"""From a user's table to a folder of results on its interactions."""
