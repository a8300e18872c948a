"""The package's logger."""

import logging
import sys

from bioreward._io.escaping import printable


class _UnlessConfigured(logging.Handler):
    """Shows what a load dropped or inferred, which Python's default would hide below WARNING.

    It stands aside once the application has set up logging of its own.
    """

    def emit(self, record: logging.LogRecord) -> None:
        if not logging.getLogger().handlers and logger.handlers == [self]:
            print(f"bioreward: {printable(record.getMessage())}", file=sys.stderr)


logger = logging.getLogger("bioreward")
logger.addHandler(_UnlessConfigured())
if logger.level == logging.NOTSET:
    logger.setLevel(logging.INFO)
