"""A small part of numpy, for boards. It is loaded only if the author has imported numpy 2.

An array is a record. Its `_items` are Python's own numbers, and it sees them through `_start`,
`shape` and `_strides`, as numpy does. So a slice or a rotation copies nothing.

- `numbers` has numpy's classes of numbers. numpy itself is asked for the class of each result.
- `layout` makes arrays and goes through their items. `indexing` picks items out.
- `operators` and `reductions` compute, and `views` rearranges.
- `asking` leaves sums of fractions, `tanh` and the like to numpy itself.
- `arrays` has the functions that make an array, and the methods of one.

Whatever else numpy would do in a way of its own stops the code, such as an int that wraps around
or a division by zero.
"""
