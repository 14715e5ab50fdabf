#!/usr/bin/env python
"""Django's management commands; the same as `railwright manage`."""

import sys

from studio.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
