"""Time and incidents, summed into rates: on a page, in files, and by mail."""
