"""The command line. It imports nothing slow until a command runs, so that `--help` is quick."""

import atexit
import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence

import typer

from polytopic.cli.commands import app
from polytopic.cli.console import printable
from polytopic.cli.options import with_optional_values

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. A user's mistake is one line on stderr."""
    if arguments is None:  # The process is ours, and short. Collecting would only search its modules, again and again.
        arguments = sys.argv[1:]
        gc.disable()
        atexit.register(gc.freeze)
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that scratch files are cleared away.
    try:
        code = app(with_optional_values(arguments) or ["--help"], prog_name="polytopic", standalone_mode=False) or 0
        return _fail("Interrupted. Any earlier model is whole.", code) if code == _INTERRUPTED else code
    except (KeyboardInterrupt, typer.Abort):
        return _fail("Interrupted. Any earlier model is whole.", _INTERRUPTED)
    except typer.TyperException as error:
        return _fail(f"{getattr(error, 'format_message', error.__str__)()} See --help.", 2)
    except OSError as error:
        cause = (
            "the disk is full"
            if type(error) is OSError and error.errno == errno.ENOSPC
            else error.strerror or str(error)
        )
        return _fail(f"{error.filename}: {cause}." if error.filename else f"Reading or writing failed: {cause}.")
    except MemoryError:
        return _fail("There is not enough memory. Try fewer --topics, fewer --max-words, or smaller batches.")
    except ValueError as error:
        if os.getenv("POLYTOPIC_TRACEBACK"):
            raise
        return _fail(str(error))
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _fail(message: str, code: int = 1) -> int:
    print(f"Error: {printable(message)}", file=sys.stderr)
    return code
