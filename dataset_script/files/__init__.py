"""Users' files and data, as people have them.

`formats.read_table` is the one way in: whatever it is given becomes a `table.Table`. `roles` then says which column is
which, and `classes` and `ids` what its cells mean.
"""
