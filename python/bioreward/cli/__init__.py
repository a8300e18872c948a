"""The `bioreward` command. Each module is one subcommand, and imports what is slow when it runs."""

import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

import click

from bioreward._io.escaping import printable, shortened
from bioreward._native import __version__
from bioreward._task.options import UsageError
from bioreward.cli import _audit, _compare, _demo, _explain, _export, _predict, _score
from bioreward.cli._task_commands import for_each_task, with_scoring

__all__ = ["main"]

_REWARD_FLAGS = ("reward_profile", "reward_weights")


def _commands() -> click.Command:
    """Built for each run, from the tasks that are registered by then."""
    group = click.Group(
        commands=[
            _demo.demo,
            with_scoring(_score.score),
            with_scoring(_compare.compare),
            with_scoring(_explain.explain),
            for_each_task(with_scoring(_audit.audit)),
            for_each_task(_export.export),
            for_each_task(with_scoring(_predict.predict, without=_REWARD_FLAGS), default_part=None),
        ],
        help="Exact, fast rewards for biomedical reasoning.",
        context_settings={
            "help_option_names": ["-h", "--help"],
            "token_normalize_func": lambda token: token.replace("_", "-"),
        },
    )
    return click.version_option(__version__)(group)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status. Bad input gets one line on stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A reply may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    # The Hub's client would put a dozen lines about its retries before our one.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # Arrow's own allocator reserves a gigabyte at once, which counts against a cluster's `ulimit`.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    with _unwinding_on_sigterm(), warnings.catch_warnings():
        warn_once = cache(partial(_complain, "warning"))
        warnings.showwarning = lambda message, *_, **__: warn_once(str(message))
        try:
            return _commands().main(arguments, "bioreward", standalone_mode=False) or 0
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            return error.exit_code
        except click.ClickException as error:
            _complain("error", error.format_message())
            return error.exit_code
        except (ValueError, OSError) as error:
            _complain("error", error)
            return 2 if isinstance(error, UsageError) else 1
        except click.Abort:
            return 130


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """A scheduler's SIGTERM would otherwise end the process before it removes its partial files."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier or signal.SIG_DFL)


def _complain(level: str, message: object) -> None:
    click.echo(f"{level}: {printable(shortened(' '.join(str(message).split()), 1000))}", err=True)
