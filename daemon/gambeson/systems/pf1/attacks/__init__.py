"""The attacks of a pf1 actor, and those on a pf1 chat card."""
