"""Has LLVM optimize a module's text, and turn it into object code for this processor.

This file is also a script, which reads the text and writes the code. So it imports nothing of ours.
"""

import functools
import sys
from typing import Any

import llvmlite.binding as llvm

LINKS_IN_ONE_PIECE = sys.platform != "win32"
"""Can LLVM's JITLink load the code? It keeps all sections together, so short addresses reach them.

The older linker may put them gigabytes apart in a large process, so that code needs long addresses.
"""
_OPTIMIZATION_LEVEL = 2


@functools.cache
def processor() -> tuple[str, str, str]:
    """Return the system, the name and the features of the processor that the code is made for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    """Return LLVM's code generator for this processor."""
    triple, name, features = processor()
    code_model = "small" if LINKS_IN_ONE_PIECE else "large"
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=_OPTIMIZATION_LEVEL, reloc="pic", codemodel=code_model, jit=True
    )


def machine_code(text: str) -> bytes:
    """Parse, verify and optimize a module of LLVM IR, and return its object file."""
    machine = target_machine()
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(_OPTIMIZATION_LEVEL)
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(machine_code(sys.stdin.buffer.read().decode()))
