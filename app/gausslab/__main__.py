"""`python -m gausslab`."""

import sys

from gausslab.cli.main import main

sys.exit(main())
