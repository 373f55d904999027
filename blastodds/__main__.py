"""`python -m blastodds`, for when the command is not on the PATH."""

import sys

from blastodds.cli.main import main

sys.exit(main())
