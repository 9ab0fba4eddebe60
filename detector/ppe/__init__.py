"""Protective gear: whose it is, whether it is worn, and when its absence is a violation."""
