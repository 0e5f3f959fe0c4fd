#!/usr/bin/env python
"""The same program as the `qaeval` command."""

from qaeval.cli import main

if __name__ == "__main__":
    main()
