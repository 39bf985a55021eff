"""A project's runs and packs, and a batch's settings, from format 1 to format 2."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unbraid.data.mixture import Mixture
from unbraid.data.state import State, from_fields

_OF_ICA, _OF_ROOMS = "model refine contrast extract", "quick window microphone all_microphones"
_IGNORED_BY = {"ica": _OF_ROOMS, "room": f"{_OF_ICA} region mosaic"} | dict.fromkeys(
    ("pca", "mca"), f"{_OF_ICA} {_OF_ROOMS}"
)
_MEASURES = ("step", "seconds", "kinetic", "potential", "heat", "orthonormality", "gradient", "sir")


def run(saved: State) -> State:
    """The true sources and a saved model have become options of the tasks that take them."""
    recipe = saved["recipe"]
    model = "saved_model" if recipe["task"] == "clean" else "model"
    options = recipe["options"] | {"truth": recipe["truth"], model: recipe["model"]}
    given = {name: value for name, value in options.items() if value}
    return saved | {"recipe": recipe | {"options": given, "settings": settings(recipe["settings"])}}


def settings(values: State) -> State:
    """Of a run or a batch, without those that its method ignored: they are refused now."""
    ignored = _IGNORED_BY.get(values.get("method", ""), "").split()
    return {name: value for name, value in values.items() if name not in ignored}


def pack(tree: State, decode: Callable[[Any], Any], records: list[Any]) -> Any:
    """The state in a pack. `decode` reads a tree, in which it finds a record by its place in `records`."""
    tree = _without_tuples(tree)
    for record in tree["records"]:
        fields = decode({"fields": record["fields"]})
        records.append(from_fields(Mixture, fields) if record["kind"] == "mixture" else fields)
    if isinstance(value := decode(tree["value"]), Mixture):
        return value
    inputs = {role: decode({"input": role}) for role in value["shapes"]}
    return value | {"result": _result(value["result"], inputs, decode)}


def _without_tuples(tree: Any) -> Any:
    if isinstance(tree, dict):
        tree = {key: _without_tuples(each) for key, each in tree.items()}
        return tree.get("tuple", tree)
    return [_without_tuples(each) for each in tree] if isinstance(tree, list) else tree


def _result(kept: State, inputs: State, decode: Callable[[Any], Any]) -> Any:
    """What a page kept beside its result is now part of that. Marks on their own have no result."""
    match kept:
        case {"separation": found, "replay": replay, "stability": stability}:
            steps = {
                "steps": replay["steps"],
                "separators": [_step(found, each) for each in replay["states"]],
            }
            added = {"separator": _separator(found), "replay": steps, "stability": stability}
            return found | added | {"truth": inputs.get("truth")}
        case {"applied": applied}:
            return applied | {"separator": _separator(applied), "saved_model": decode({"file": -1})}
        case {"tracking": found, "frame": frame, "start": start}:
            return found | {"layers": found["films"], "last_frame": frame, "start": start}
        case {"regression": found, "comparison": comparison, "model": model}:
            initial = model and model | {"learner": model["learner"]["model"]}
            return found | {
                "learner": found["learner"]["model"],
                "comparison": comparison,
                "initial_model": initial,
            }
        case {"proportions": found, "columns": columns}:
            return found | {"materials": inputs, "ingredients": columns}
        case {"race": found}:
            return found | {"curves": found["runners"]}
        case {"comparison": found, "terrain": surface}:
            return _comparison(found, inputs) | {"surface": surface}
    return kept.get("cancellation")


def _separator(found: State) -> State:
    if "sound" not in found:
        return found | {"kind": "matrix"}
    own = {"kurtosis": found["sampled_kurtosis"], "all_microphones": found["settings"]["all_microphones"]}
    return dict(found["sound"], kind="filters", explained_variance=found["explained_variance"], **own)


def _step(found: State, state: Any) -> State:
    """Only an unmixing matrix or the filters were kept of each."""
    unknown = np.full(len(state["order"] if "sound" in found else state), np.nan)
    own = state if "sound" in found else {"unmixing": state, "mixing": np.linalg.pinv(state)}
    return _separator(found) | own | {"explained_variance": unknown, "kurtosis": unknown}


def _comparison(found: State, inputs: State) -> State:
    problem, survey = found["problem"], found["survey"]
    return {
        "mixture": inputs["mixture"],
        "truth": inputs.get("truth"),
        "aligned": problem["mixture"],
        "mean": problem["mean"],
        "axes": problem["space"]["axes"],
        "patterns": problem["space"]["patterns"],
        "findings": problem["findings"],
        "settings": found["settings"],
        "curvature": survey["curvature"],
        "least_potential": survey["least"],
        "traces": {
            rule: each | {"measures": dict(zip(_MEASURES, each["records"].T, strict=True))}
            for rule, each in found["entrants"].items()
        },
        "changes": [{"after_step": step} | change for step, change in found["changes"].items()],
    }
