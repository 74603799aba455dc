"""Stored scores: the file, and how a later run is compared with it."""
