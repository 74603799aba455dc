"""The way from a scenario to its verdict, in three steps: plan, run and decide."""
