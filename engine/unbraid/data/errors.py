"""The one error that means: the user can put this right."""


class InputError(ValueError):
    """A file, array, setting or folder cannot be used.

    The message is one line that names it and the cause.

    Examples
    --------
    >>> import unbraid
    >>> try:
    ...     unbraid.Mixture("song.wav")
    ... except unbraid.InputError as error:
    ...     print(error)
    The data is a text or a path; to read a file, use unbraid.load.
    """


class InputTypeError(InputError, TypeError):
    """Also a TypeError, as for an unknown keyword, or in scikit-learn for values that are not numbers."""
