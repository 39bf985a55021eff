"""The window and the command line."""

from unbraid.data.version import __version__ as __version__
