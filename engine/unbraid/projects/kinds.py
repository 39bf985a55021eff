"""The only kinds of record that a pack can hold. Tags and field names are part of the saved format.

A field that is added to one of these classes needs a default. One that is renamed needs a `make` that reads
the old name too. Modules are imported on first use, so that one task does not load another's kernels.
"""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

Fields = dict[str, Any]
_NOTHING = np.empty((0, 0))


@dataclass(frozen=True)
class Attachment:
    """Bytes that go into a pack without being held in memory. They come back as the path of a file."""

    write: Callable[[IO[bytes]], object]

    @classmethod
    def of(cls, path: Path) -> Self:
        def copy(member: IO[bytes]) -> None:
            with path.open("rb") as file:
                shutil.copyfileobj(file, member, 1 << 20)

        return cls(copy)


@dataclass(frozen=True)
class Kind:
    """A dataclass or a named tuple, kept field by field."""

    home: str
    """Its module within the engine, a colon, and its name."""

    @cached_property
    def type(self) -> Any:
        module, name = self.home.split(":")
        return getattr(import_module(f"unbraid.{module}"), name)

    @cached_property
    def names(self) -> list[str]:
        names = [each.name for each in fields(self.type)] if is_dataclass(self.type) else self.type._fields
        return [name for name in names if not name.startswith("_")]

    def take(self, value: Any) -> Fields:
        return {name: getattr(value, name) for name in self.names}

    def make(self, saved: Fields) -> Any:
        return self.type(**{name: saved[name] for name in self.names if name in saved})


@dataclass(frozen=True)
class Remains(Kind):
    """Something that took part in a run, of which only what it takes to show and export the result is kept."""

    attributes: str

    def take(self, value: Any) -> Fields:
        return {name.lstrip("_"): getattr(value, name) for name in self.attributes.split()}

    def make(self, saved: Fields) -> Any:
        made = object.__new__(self.type)
        vars(made).update({name: saved[name.lstrip("_")] for name in self.attributes.split()})
        return made


class _Snapshot(Kind):
    """Without the estimate, which means nothing but to the solver."""

    def take(self, value: Any) -> Fields:
        return super().take(value) | {"estimate": _NOTHING}


class _Problem(Remains):
    def take(self, value: Any) -> Fields:
        return super().take(value) | {"sir": bool(value.sir)}


class _Entrant(Remains):
    def take(self, value: Any) -> Fields:
        records = value.records
        return super().take(value) | {"records": records, "path": value.path, "count": len(records)}

    def make(self, saved: Fields) -> Any:
        from unbraid.comparison.entrant import Outcome

        return super().make(saved | {"outcome": Outcome(saved["outcome"])})


class _Learner(Kind):
    """As a model.npz, which every later Unbraid reads."""

    def take(self, value: Any) -> Fields:
        from unbraid.regression.model import write_learner

        return {"model": Attachment(lambda member: write_learner(member, value))}

    def make(self, saved: Fields) -> Any:
        from unbraid.regression.model import load_model

        return load_model(saved["model"]).learner


class _Tracking(Kind):
    """Its tracker is a model.npz too."""

    def take(self, value: Any) -> Fields:
        from unbraid.tracking.methods import write_tracker
        from unbraid.tracking.results import film_names

        return {
            "stream": value.stream,
            "complete": value.complete,
            "peaks": value.peaks,
            "model": Attachment(lambda member: write_tracker(member, value.tracker)),
            "outputs": Attachment(value.outputs.write_npy),
            "trace_columns": value.traces.columns,
            "traces": Attachment(value.traces.write_npy),
            "films": [Attachment.of(value.folder / name) for name in film_names(value.stream)],
        }

    def make(self, saved: Fields) -> Any:
        from unbraid.tracking.methods import read_tracker

        return self.type.restored(tracker=read_tracker(saved.pop("model")), **saved)


KINDS: Mapping[str, Kind] = {
    "mixture": Kind("data.mixture:Mixture"),
    "axis": Kind("data.channels:Axis"),
    "annotation": Kind("data.channels:Annotation"),
    "channel": Kind("data.channels:Channel"),
    "storage": Kind("data.storage:Storage"),
    "finding": Kind("data.findings:Finding"),
    "snapshot": _Snapshot("dynamics.snapshot:Snapshot"),
    "separation": Kind("separation.result:Result"),
    "separation settings": Kind("separation.settings:SeparationSettings"),
    "replay": Kind("separation.replay:Replay"),
    "stability": Kind("separation.judging.stability:Stability"),
    "applied model": Kind("cleaning.model:Applied"),
    "room separation": Kind("separation.room.result:RoomResult"),
    "room sources": Kind("separation.room.sources:RoomSources"),
    "room filters": Kind("separation.room.filters:Filters"),
    "room source model": Kind("separation.room.low_rank:LowRankModel"),
    "room recording": Remains(
        "separation.room.recording:Recording", "mixture rate mean channels _scales patterns offsets"
    ),
    "tracking": _Tracking("tracking.results:Results"),
    "regression": Kind("regression.result:Regressed"),
    "regression problem": Kind("regression.problem:Problem"),
    "regression entry": Kind("regression.judging.comparison:Entry"),
    "regression model": Kind("regression.model:Model"),
    "baselines": Kind("regression.judging.hindsight:Baselines"),
    "learner": _Learner("regression.learner:Learner"),
    "proportions": Kind("regression.shares.proportions:Proportions"),
    "proportion settings": Kind("regression.settings:ProportionSettings"),
    "cancellation": Kind("regression.echo.cancelling:Cancelled"),
    "alignment": Kind("dsp.alignment:Alignment"),
    "echo settings": Kind("regression.settings:EchoSettings"),
    "race": Kind("regression.race:Race"),
    "runner": Kind("regression.race:Runner"),
    "race settings": Kind("regression.settings:RaceSettings"),
    "comparison": Remains("comparison.run:Comparison", "problem survey inputs settings changes entrants"),
    "comparison settings": Kind("comparison.settings:ComparisonSettings"),
    "comparison problem": _Problem("comparison.problem:Problem", "mixture mean space outputs sir findings"),
    "spectrum": Kind("separation.whitening.spectrum:Spectrum"),
    "survey": Kind("comparison.run:Survey"),
    "entrant": _Entrant("comparison.entrant:Entrant", "name outcome frame lowest _records _path _count"),
    "circle": Remains("comparison.terrain:Circle", "_range _radii outline"),
    "sphere": Remains("comparison.terrain:Sphere", "_view depth"),
}
_TAGS = {f"unbraid.{kind.home}": tag for tag, kind in KINDS.items()}


def kind_of(value: Any) -> tuple[str, Kind]:
    tag = _TAGS[f"{type(value).__module__}:{type(value).__name__}"]
    return tag, KINDS[tag]
