"""Runs LLVM: in this process for a small module, and in a process of its own for a large one.

LLVM can't be interrupted, but Ctrl-C or a time limit can end a separate process.
"""

import concurrent.futures
import os
import re
import subprocess
import sys
import threading

import llvmlite

from turnkit.toolkit import unobserved
from turnkit_fast.compiler.backend import object_code
from turnkit_fast.compiler.effort import Effort, check_limits
from turnkit_fast.compiler.errors import BackendFailed

WORK_PER_INSTRUCTION = 10
"""What LLVM spends on one instruction, in the units of `Effort`."""
SMALL_MODULE = 2500
"""LLVM is done with so many instructions in under half a second."""
_SECONDS_BETWEEN_CHECKS = 0.02
_WIDE_INSTRUCTION = re.compile(r"= (\w+) (?:\w+ )*?i(\d{3,}) ")
"""Finds the name and the width of an instruction on a wide int, as in `%v1 = mul nsw i128 ...`."""
_LOCK = threading.Lock()


def machine_code(text: str, effort: Effort) -> bytes:
    """Return the object code for a module of LLVM IR, and charge the work to `effort`."""
    size = _size_of(text)
    effort.spend(WORK_PER_INSTRUCTION * size)
    if size <= SMALL_MODULE:
        with _LOCK:
            return object_code.machine_code(text)
    try:
        with unobserved():  # That process is ours, and no input of the match.
            return _in_another_process(text)
    except OSError as error:
        raise BackendFailed(f"its process could not be started ({error})") from error


def _size_of(text: str) -> int:
    """Return the number of instructions. One on a wide int counts as all that it turns into."""
    size = text.count("\n")
    for name, bits in _WIDE_INSTRUCTION.findall(text):
        words = int(bits) // 64
        size += words * words if name == "mul" else words - 1
    return size


def _in_another_process(text: str) -> bytes:
    """Run `object_code` as a script, and check the time limit while waiting for it."""
    # The flags keep the script's folder and the installed packages off its path, for a quick start.
    command = [sys.executable, "-P", "-S", object_code.__file__]
    packages = os.path.dirname(os.path.dirname(llvmlite.__file__))
    environment = os.environ | {"PYTHONPATH": packages}
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as process,
        concurrent.futures.ThreadPoolExecutor(1) as thread,
    ):
        try:
            output = thread.submit(process.communicate, text.encode())
            while not concurrent.futures.wait([output], _SECONDS_BETWEEN_CHECKS).done:
                check_limits()
        finally:
            process.kill()
    code, complaint = output.result()
    if process.returncode != 0:
        lines = complaint.decode(errors="replace").strip().splitlines()
        raise BackendFailed(lines[-1] if lines else f"it ended with status {process.returncode}")
    return code
