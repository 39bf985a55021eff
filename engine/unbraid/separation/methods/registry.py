"""The methods. A line here gives one its settings, flags and form, and all that is done with a result."""

from pkgutil import resolve_name

from unbraid.separation.methods.method import Method

_LISTED = (
    "ica:Ica",
    "pca:Pca",
    "pca:Mca",
    "room:Room",
    "sobi:Sobi",
)
"""Of those that suit a recording, `auto` takes the last."""

METHODS: dict[str, type[Method]] = {
    method.name: method for method in (resolve_name(f"{__package__}.{each}") for each in _LISTED)
}
