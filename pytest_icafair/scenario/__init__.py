"""A frozen description of a family of problems and what it demands, read from TOML."""
