"""Lets a test turn LLVM's optimizer off, since optimizing takes most of the time of compiling.

Every case is compiled and compared with CPython, and a fixed sample of the cases is optimized too.
With the environment variable OPTIMIZE_ALL=1, all are.
"""

import contextlib
import math
import os
import zlib

import llvmlite.binding as llvm
import pytest

from turnkit_fast import building, cache
from turnkit_fast.compiler.backend import llvm_process, object_code


def is_one_in(count, name):
    """Chooses about one name in `count`, and the same ones in every run."""
    return zlib.crc32(name.encode()) % count == 0


@contextlib.contextmanager
def optimizer(is_on):
    """While the optimizer is off, no cache is used, so that other tests never get slow code."""
    with pytest.MonkeyPatch.context() as patch:
        if not (is_on or os.environ.get("OPTIMIZE_ALL")):
            patch.setattr(object_code, "machine_code", unoptimized_machine_code)
            patch.setattr(llvm_process, "SMALL_MODULE", math.inf)
            patch.setattr(cache, "cached", lambda identity, make: make())
            patch.setattr(building, "_kernel", building._kernel.__wrapped__)
        yield


def unoptimized_machine_code(text):
    triple, name, features = object_code.processor()
    code_model = "small" if object_code.LINKS_IN_ONE_PIECE else "large"
    machine = llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=0, reloc="pic", codemodel=code_model, jit=True
    )
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(0))
    passes.getModulePassManager().run(module, passes)  # Even level 0 must lower the coroutines.
    return bytes(machine.emit_object(module))
