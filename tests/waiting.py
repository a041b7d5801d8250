"""Assertions about another process, which gets there in its own time."""

import time
from functools import wraps

_PATIENCE_SECONDS = 60


def patient(check):
    """Make a check try again until its assertions hold. At the deadline it fails as it would."""

    @wraps(check)
    def repeated(*args, **options):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                return check(*args, **options)
            except AssertionError:
                time.sleep(0.05)
        return check(*args, **options)

    return repeated


@patient
def assert_soon(condition):
    assert condition()
