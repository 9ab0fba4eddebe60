"""Tells people away from the screen, through Apprise."""
