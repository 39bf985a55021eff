"""The `unbraid` command. NumPy and Qt are imported only once it is known what was asked for."""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Sequence

from unbraid.data.errors import InputError
from unbraid_app import error_log
from unbraid_app.cli.parsing import parse

FAULT = 1
BAD_INPUT = 2
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # The process is Unbraid's own.
        _spare_collections()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file name that the console cannot spell must not fail a run that has succeeded.
        sys.stdout.reconfigure(errors="backslashreplace")
    error_log.follow_engine()
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(stop) is signal.SIG_DFL:  # A kill or a closed terminal tidies up, as Ctrl-C does.
            signal.signal(stop, signal.default_int_handler)
    try:
        options = parse(sys.argv[1:] if argv is None else argv)
        return int(options.run(options))
    except InputError as error:
        print("unbraid:", *str(error).splitlines(), file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("unbraid: there is not enough memory for this.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("unbraid: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        return FAULT
    except Exception as error:
        details = error_log.record(error)
        print(f"{details}unbraid: {error_log.summary(error)} See {error_log.log_path()}", file=sys.stderr)
        return FAULT


# CPython keeps frames in chunks of 16 kB, and maps and unmaps one at every call across the end of the last.
# In the midst of an import that can cost a tenth of a second. So large a frame gets a chunk with room to spare.
main.__code__ = main.__code__.replace(co_stacksize=1 << 15)


def _spare_collections() -> None:
    """The libraries make a great many objects that never die. Searching them for garbage outlasts most fits."""
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
