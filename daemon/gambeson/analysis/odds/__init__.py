"""The exact odds of an attack by the resolver's rules, over every way that its dice can fall."""
