"""Reads each form in which Foundry stores actors, and writes our flag into JSON and YAML."""
