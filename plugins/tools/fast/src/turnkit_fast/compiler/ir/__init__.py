"""The intermediate representation (IR): values, functions, and the builder that emits LLVM IR."""
