"""The versions of the libraries that the digits depend on."""

import numpy as np
import scipy

LIBRARY_VERSIONS = {"numpy": np.__version__, "scipy": scipy.__version__}
