"""Turn scores into verdicts: assertions, the sequential test, contracts, diagnosis, baselines."""
