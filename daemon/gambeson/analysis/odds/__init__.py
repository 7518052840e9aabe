"""Exact odds of an attack by the resolver's rules, over every way in which its dice can fall."""
