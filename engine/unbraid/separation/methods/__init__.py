"""One file for each method of separation, and the list of them.

These are imported to list the settings, so each leaves NumPy and all else that is slow until it has data.
"""
