"""What all variants share: how defenses are told, and how an attack on them is resolved."""
