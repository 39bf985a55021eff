"""What a pass over a stream leaves behind. Whatever grows with the stream stays on disk."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Kind, Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.state import Attachment, State, fields_of
from unbraid.data.verdict import Verdict
from unbraid.files.formats import TABLE_FORMATS
from unbraid.files.naming import numbered
from unbraid.files.results.records import MODEL, describe_input
from unbraid.files.results.spool import ScratchFolder, StoredTable
from unbraid.files.results.traces import TRACES
from unbraid.files.stream import BLOCK_VALUES, Stream
from unbraid.files.tables.csv_output import write_numbers, write_rows
from unbraid.tasks.result import Facts, TaskResult
from unbraid.tracking.diagnostics import plots_for, time_label, traces_in, truth_column, unit_of
from unbraid.tracking.layers import layer_names
from unbraid.tracking.methods import read_tracker, write_tracker
from unbraid.tracking.settings import TrackingSettings
from unbraid.tracking.trackers.tracker import Tracker
from unbraid.views.figures import Channels, Chart, Figure
from unbraid.views.frames import LAYER_TITLES, frame_shades
from unbraid.views.signals import Signals

OUTPUTS_FILE, TRACES_FILE = "outputs.npy", "traces.npy"
_BASIS, _CHANGES = "basis.npy", "changes.csv"
_MOST_LISTED_CHANGES = 12
_CHART_POINTS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class TrackingResult(TaskResult):
    """What `track` found.

    Attributes
    ----------
    stream : Stream
        The input.
    outputs : StoredTable
        Samples x outputs, on disk. `outputs[a:b]` reads some rows, and `numpy.asarray(outputs)` all.
    traces : StoredTable
        The plotted numbers, under `traces.columns`.
    changes : tuple of int
        The samples of this stream, counted from 0, at which abrupt changes began.
    peaks : ndarray of shape (outputs,)
        The largest magnitude of each output.
    complete : bool
        Whether the stream was followed to its end.
    last_frame : ndarray of shape (2, values) or None
        The last frame and its background, if the samples are frames.
    start : int
        The row of `outputs` at which `stream` begins: 0, unless only the end of a live input was kept.
    """

    task = "track"
    noun = "tracked"

    stream: Stream
    _tracker: Tracker
    outputs: StoredTable
    traces: StoredTable
    changes: tuple[int, ...]
    peaks: Array
    complete: bool
    last_frame: Array | None
    start: int = 0

    @property
    def basis(self) -> Array:
        """The last components, as components x channels."""
        return self._tracker.read().components.copy()

    @property
    def knows_truth(self) -> bool:
        """Whether the traces say how near it was to the truth, as those of a demo do."""
        return truth_column(self.settings) in self.traces.columns

    @property
    def settings(self) -> TrackingSettings:
        return self._tracker.settings

    @property
    def findings(self) -> Sequence[Finding]:
        return self.stream.head.findings

    @property
    def origins(self) -> Sequence[Mixture]:
        return [self.stream.head]

    @property
    def is_complete(self) -> bool:
        return self.complete

    @property
    def verdict(self) -> Verdict:
        """Trusted if the stream was followed to its end, and the estimate is still made of numbers."""
        head, tracker, changes = self.stream.head, self._tracker, len(self.changes)
        count, unmixes = tracker.n_components, self.settings.method == "ica"
        unit = unit_of(self.stream)
        followed = f"{count} {'source' if unmixes else 'component'}{'s' * (count != 1)}"
        noticed = f", and noticed {changes or 'no'} abrupt change{'s' * (changes != 1)}"
        headline = (
            f"Followed {followed} through {len(self.outputs):,} {unit}s{noticed * tracker.notices_changes}."
        )
        details = [finding.message for finding in self.findings]
        if self.stream.samples is None and head.paths:
            details.append(f"Recorded in {head.paths[0]}")
        if listed := self.changes[:_MOST_LISTED_CHANGES]:
            places = (f"{at / head.rate:,.2f} s" if head.rate else f"{unit} {at:,}" for at in listed)
            details.append(f"At {', '.join(places)}{' and later' * (changes > len(listed))}.")
        if not (is_finite := bool(np.isfinite(self.basis).all())):
            details.append("The estimate overflowed, so the last outputs mean nothing.")
        elif unmixes:
            details.append("How well the sources came apart was not judged: look at them, or listen.")
        else:
            details.append("How closely it kept up was not judged: see the residual in the traces.")
        return Verdict("Stopped. " * (not self.complete) + headline, details, self.complete and is_finite)

    def facts(self) -> Facts:
        stream, now = self.stream, self._tracker.read()
        described = describe_input(stream.head) | {"samples": len(self.outputs)}
        if shape := stream.frame_shape:
            described |= {"kind": "frames", "picture_shape": shape, "channels": None, "units": None}
        return {
            "method": self.settings.method,
            "complete": self.complete,
            "changes": list(self.changes),
            "eigenvalues": now.eigenvalues.tolist(),
            "orthonormality": now.orthonormality,
            "memory": now.memory,
            "input": described,
        }

    def figures(self) -> Sequence[Figure]:
        traces, x_label = self.traces.overview(_CHART_POINTS), time_label(self.stream)
        charts = []
        for name, plot in plots_for(self.stream, self.settings, self.knows_truth).items():
            names = [each for each in traces_in(name) if each in traces]
            ys = np.array([traces[each] for each in names])
            legend = [each.replace("_", " ") for each in names if each != name]
            charts.append(Chart(plot.title, traces["time"], ys, legend, x_label, plot.y_label, plot.log))
        return [self._last_outputs(), *charts]

    def _last_outputs(self) -> Channels:
        if self.last_frame is not None:
            shades = np.column_stack(frame_shades(*self.last_frame))
            pictures = Mixture(shades, None, [*LAYER_TITLES], [], "pictures", self.stream.frame_shape)
            return Channels("The last frame", Signals.of(pictures))
        head, names = self.stream.head, output_names(self.settings, len(self.peaks))
        start = max(0, len(self.outputs) - BLOCK_VALUES // len(names))
        kind: Kind = "sound" if head.kind == "sound" else "signals"
        end = Mixture(self.outputs[start:], head.rate, names, kind=kind)
        return Channels("The last outputs" if start else "Outputs", Signals(end, names, start=start))

    @property
    def formats(self) -> tuple[str, ...]:
        return formats_for(self.stream)

    @property
    def offered_formats(self) -> tuple[str, ...]:
        is_heard = self.stream.head.kind == "sound" and "wav" in self.formats
        return ("wav", *TABLE_FORMATS) if is_heard else self.formats

    @property
    def export_note(self) -> str:
        layers = " and ".join(layer_names(self.stream))
        first = f"The background and the foreground ({layers}), the" if layers else "The"
        return f"{first} list of changes, the traces, the basis and the model are saved beside the outputs."

    def file_names(self, format: str) -> list[str]:
        return file_names_for(self.stream, len(self.peaks), format)

    def write(self, folder: Path, format: str) -> Job[Facts]:
        labels, rate = self.outputs.columns, self.stream.head.rate
        scalings = [{"gain": 1.0}] * len(labels)
        if format == "wav":
            from unbraid.files.sound.sources import write_apart  # Only a sound waits for its libraries.

            paths, read = [folder / f"{label}.wav" for label in labels], self.outputs.__getitem__
            scalings = yield from write_apart(paths, read, len(self.outputs), rate or 1, self.peaks)
        elif format == "csv":
            yield from write_numbers(folder / "outputs.csv", labels, self.outputs)
        for name in [OUTPUTS_FILE] * (format == "npy") + layer_names(self.stream):
            yield Progress(f"Writing {name}", 0)
            shutil.copyfile(self.outputs.folder.path / name, folder / name)
        np.save(folder / _BASIS, self._tracker.read().components, allow_pickle=False)
        write_rows(
            folder / _CHANGES, ("sample", "seconds"), [(at, at / rate if rate else "") for at in self.changes]
        )
        yield from write_numbers(folder / TRACES, self.traces.columns, self.traces)
        write_tracker(folder / MODEL, self._tracker, self.stream.head.names)
        named = zip(labels, scalings, strict=True)
        return {"outputs": [{"name": name, "gain": scaling["gain"]} for name, scaling in named]}

    def state(self) -> State:
        """Attaches the tracker as a model.npz, the outputs and the traces as NPY, and any layers as they are."""
        return fields_of(self, but="outputs traces") | {
            "model": Attachment(lambda member: write_tracker(member, self._tracker)),
            "outputs": Attachment.of(self.outputs.path),
            "trace_columns": list(self.traces.columns),
            "traces": Attachment.of(self.traces.path),
            "layers": [Attachment.of(self.outputs.folder.path / name) for name in layer_names(self.stream)],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        folder, stream = ScratchFolder(), state["stream"]
        tracker, _ = read_tracker(folder.adopt(MODEL, state["model"]))
        for name, layer in zip(layer_names(stream), state["layers"], strict=True):
            folder.adopt(name, layer)
        outputs = folder.adopt(OUTPUTS_FILE, state["outputs"])
        traces = folder.adopt(TRACES_FILE, state["traces"])
        return cls(
            stream,
            tracker,
            StoredTable(folder, outputs, output_labels(tracker.n_outputs)),
            StoredTable(folder, traces, state["trace_columns"]),
            tuple(state.get("changes", tracker.changes)),
            state["peaks"],
            state["complete"],
            None if state["last_frame"] is None else np.asarray(state["last_frame"]),
            state["start"],
        )


def formats_for(stream: Stream) -> tuple[str, ...]:
    return TABLE_FORMATS if stream.frame_shape or not stream.head.rate else (*TABLE_FORMATS, "wav")


def file_names_for(stream: Stream, outputs: int, format: str) -> list[str]:
    stems = output_labels(outputs) if format == "wav" else ["outputs"]
    return [*(f"{stem}.{format}" for stem in stems), *layer_names(stream), _BASIS, _CHANGES, TRACES, MODEL]


def output_labels(count: int) -> list[str]:
    """In files."""
    return numbered("output", count)


def output_names(settings: TrackingSettings, count: int) -> list[str]:
    """In plots."""
    return [f"{'Source' if settings.method == 'ica' else 'Output'} {number + 1}" for number in range(count)]
