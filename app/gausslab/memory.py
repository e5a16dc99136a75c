"""A hint to the C library's allocator."""

import numpy as np


def reuse_freed_memory() -> None:
    """Once it has freed a block this large, glibc keeps freed memory for reuse.

    Until then it hands every chunk's temporaries back to the system, and the page faults cost more than
    the arithmetic.
    """
    np.empty(24 << 20, np.uint8)
