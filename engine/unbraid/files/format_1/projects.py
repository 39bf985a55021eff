"""A project's runs and packs, from format 1 to format 2."""

from collections.abc import Callable, Mapping
from typing import Any

from unbraid.data.mixture import Mixture
from unbraid.data.state import State, from_fields


def run(saved: State) -> State:
    """The true sources and a saved model have become options of the tasks that take them."""
    recipe = saved["recipe"]
    model = {"clean": "saved_model", "track": "resume"}.get(recipe["task"], "model")
    options = recipe["options"] | {"truth": recipe["truth"], model: recipe["model"]}
    return saved | {"recipe": recipe | {"options": options}}


def pack(tree: State, decode: Callable[[Any], Any], records: list[Any]) -> Any:
    """The state in a pack. `decode` reads a tree, in which it finds a record by its place in `records`."""
    for record in tree["records"]:
        fields = {name: decode(_without_tuples(each)) for name, each in record["fields"].items()}
        records.append(_RECORDS.get(record["kind"], dict)(fields))
    value = decode(_without_tuples(tree["value"]))
    return value if isinstance(value, Mixture) else value | {"result": _result(value["result"])}


def _without_tuples(tree: Any) -> Any:
    if isinstance(tree, dict):
        return (
            _without_tuples(tree["tuple"])
            if "tuple" in tree
            else {key: _without_tuples(tree[key]) for key in tree}
        )
    return [_without_tuples(each) for each in tree] if isinstance(tree, list) else tree


def _result(kept: State) -> State | None:
    """What a page kept beside its result is now part of that."""
    match kept:
        case {"cancellation": result}:
            return result
    return None


_RECORDS: Mapping[str, Callable[[State], Any]] = {
    "mixture": lambda fields: from_fields(Mixture, fields),
}
