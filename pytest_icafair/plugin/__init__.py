"""Hooks, fixtures and generated tests: the only code that imports pytest."""
