"""``--icafair-write``: find out how to test a separator by trying it, and write its test file.

All guessing happens here, once. A guess is tried as the very source code that the file will hold.
The user's code runs only in other processes, so that it cannot hang or end this one.
"""
