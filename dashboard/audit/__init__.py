"""Who changed, looked at or exported what."""
