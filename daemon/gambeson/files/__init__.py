"""Actors on disk: finding them, reading every form, and writing our flag."""
