"""The type system: what the compiler knows about values, and how they are held.

Begin with `types`, and then `lattice`, which joins and widens them. The other modules are:

- `type_operations` and `site_keys`: helpers for types, and the keys of allocation-site types.
- `inference`: finds a type for Python values. `constant_types` does so exactly, for constants.
  `shapes` does so with room to spare, for positions.
- `layout`, `bit_members`, `packing` and `unpacking`: registers, bytes and rows.
- `entry_points` and `widths`: what is asked of the compiler.
"""
