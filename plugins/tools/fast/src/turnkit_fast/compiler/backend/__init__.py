"""The back end: turns LLVM's intermediate representation (IR) into machine code, and loads it.

Read in this order: `llvm_process` decides where LLVM runs, `object_code` runs it, and `loader`
links the result into this process and calls it.
"""
