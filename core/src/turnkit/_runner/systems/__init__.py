"""What differs by operating system. `system` is the one that this process runs on."""

import os
import sys

from turnkit._runner.systems.portable import System

system: System
if sys.platform == "win32":
    from turnkit._runner.systems.windows import Windows

    system = Windows()
elif sys.platform == "linux" and os.path.exists("/proc/self/maps"):
    from turnkit._runner.systems.linux import Linux

    system = Linux()
else:
    system = System()
