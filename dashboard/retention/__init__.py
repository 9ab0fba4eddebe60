"""How long evidence and statistics are kept, and the holds that spare them."""
