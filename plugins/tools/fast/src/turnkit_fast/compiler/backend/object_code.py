"""Has LLVM turn a module's text into machine code.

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


@functools.cache
def processor() -> tuple[str, str, str]:
    """The system, the name and the features of the processor that the code is made for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    triple, name, features = processor()
    model = "small" if LINKS_IN_ONE_PIECE else "large"
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(
        name, features, opt=2, reloc="pic", codemodel=model, jit=True
    )


def machine_code(text: str) -> bytes:
    machine = target_machine()
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(machine_code(sys.stdin.buffer.read().decode()))
