"""The program ehsx, which comes with this package."""

import os
import sys

from .program import PROGRAM


def main() -> None:
    os.execv(PROGRAM, ["ehsx", *sys.argv[1:]])


if __name__ == "__main__":
    main()
