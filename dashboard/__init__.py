"""The Django apps, one for each job."""
