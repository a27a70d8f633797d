"""The back end: turns LLVM's intermediate representation into machine code, and loads it."""
