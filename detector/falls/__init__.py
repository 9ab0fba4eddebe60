"""Falls, decided from how the joints move, in body lengths and seconds."""
