"""Each form in which Foundry stores actors, and how our flag is written into it."""
