"""Answers, thresholds and scores: what the domains are built from."""
