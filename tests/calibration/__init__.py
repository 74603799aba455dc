"""Where the thresholds come from. Run `python -m tests.calibration --help`."""
