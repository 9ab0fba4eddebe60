"""Cameras, and the leases by which workers hold them."""
