"""Decides what the rows of an attack card say. A row is one entry of a card against one target.

`referee.py` makes a row in four steps:

1. If the entry is a sneak attack on a card of its own, `sneak_attacks.py` finds its hit.
2. The row's stored ruling (`ruling.py`) is reused if nothing was changed at the table since, so
   that a later edit of the target does not change a verdict. Otherwise `entry_resolver.py` puts
   the entry through the rules.
3. A click on one of pf1's own damage buttons overrules the verdict.
4. `final_row.py` lets an amount that the GM gave replace the ruling's own.
"""
