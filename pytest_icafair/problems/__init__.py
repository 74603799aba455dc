"""A frozen type for each kind of problem, with its keys, defaults, checks and draws."""
