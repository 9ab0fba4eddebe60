"""Whether a camera's pictures are fit to be trusted. Analysis goes on regardless."""
