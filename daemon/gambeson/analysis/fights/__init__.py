"""Whole fights: whether a variant makes one easier or harder, and against which monsters."""
