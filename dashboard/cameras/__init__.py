"""Cameras, their health, and the leases by which workers hold them."""
