"""Signal separation by rigid-body learning. Arrays are samples x channels throughout."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that the window and `--help` do not wait for Numba.
_declared, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """A task's function, which has the task's name and stands beside it, is public as soon as that is listed."""
    from pkgutil import resolve_name

    from unbraid.tasks.listing import TASKS

    if name in TASKS:
        return resolve_name(f"{TASKS[name].declaration.partition(':')[0]}:{name}")
    return _declared(name)
