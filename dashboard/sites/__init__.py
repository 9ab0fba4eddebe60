"""Sites, with their time zone, shifts and privacy settings."""
