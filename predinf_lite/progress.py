"""Progress bars for work that takes seconds."""

import os
from typing import Any


def progress_bar(total: int, description: str) -> Any:
    """A tqdm bar that appears after two seconds. Setting PREDINF_QUIET turns it off."""
    from tqdm import tqdm

    quiet = "PREDINF_QUIET" in os.environ
    return tqdm(total=total, desc=description, delay=2, leave=False, disable=quiet)
