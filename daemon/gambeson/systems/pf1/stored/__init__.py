"""A pf1 actor and its items as they are stored, in every version's shape."""
