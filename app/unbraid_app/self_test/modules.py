"""Much is imported only on first use, so a missing library could otherwise go unseen."""

import sys
from importlib import import_module
from pkgutil import walk_packages

import unbraid
import unbraid_app
from unbraid_app.self_test import Checks


def checks() -> Checks:
    yield "every module loads", _import_all


def _import_all() -> None:
    # pandas is needed only by those who bring a DataFrame, and the executable has no use for the estimators.
    optional = {"pandas", "sklearn"} if getattr(sys, "frozen", False) else {"pandas"}
    for package in (unbraid, unbraid_app):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            try:
                if not module.name.endswith("__main__"):
                    import_module(module.name)
            except ModuleNotFoundError as error:
                if str(error.name).partition(".")[0] not in optional:
                    raise
