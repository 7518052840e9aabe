"""Turns a finished sheet into the `Creature` that the rules work with."""
