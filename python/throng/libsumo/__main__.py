"""python -m throng.libsumo SCRIPT ARGS: runs a script with the stand-in in place of libsumo and traci."""

import os
import runpy
import sys

from ._replacing import replace_modules, replace_modules_in_children


def main() -> None:
    if len(sys.argv) < 2 or not os.path.exists(sys.argv[1]):
        missing = "".join(f"there is no script {script}\n" for script in sys.argv[1:2] if script[:1] != "-")
        print(f"{missing}usage: python -m throng.libsumo SCRIPT [ARGS]", file=sys.stderr)
        sys.exit(2)
    replace_modules()
    replace_modules_in_children()
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")


main()
