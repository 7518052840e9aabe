"""Makes sense of the monsters that the stat block importer has made."""
