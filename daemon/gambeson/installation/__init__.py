"""Puts the Foundry module where Foundry finds it, and takes it away again."""
