"""Finds actors on disk, reads them in every form, and writes our flag into them."""
