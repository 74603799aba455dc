"""Call a user's separator and normalise its answer."""
