#!/usr/bin/env python
"""The `sitesafety` command, for a checkout."""

from sitesafety.cli import main

if __name__ == "__main__":
    main()
