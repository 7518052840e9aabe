"""What attacks do to actors over all rolls of the dice: odds, encounters and the report."""
