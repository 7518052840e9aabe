"""Recomputes the totals that pf1's own sheet shows, because exports hold none."""
