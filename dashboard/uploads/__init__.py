"""Photos and videos that wait for a worker to analyse them, and what came of that."""
