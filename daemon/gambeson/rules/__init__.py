"""What all variants share: what a creature's defenses are, and how an attack meets them."""
