"""The Track page's work, as generators for its workers. Nothing here touches a widget."""

from contextlib import closing
from dataclasses import replace

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.demos.catalogue import MovingDemo
from unbraid.files.stream import Stream, stream_of
from unbraid.projects.work import Work, reading_work
from unbraid.tasks.listing import recipe_for
from unbraid.tasks.recipe import Recipe
from unbraid.tracking.diagnostics import TrueMixing
from unbraid.views.recent import Recent

KEPT_VALUES = 1 << 24
"""So much of the end of a recording and its outputs can be looked at and played afterwards."""
PREVIEW_VALUES = 1 << 20


def new_recent(stream: Stream, start: int = 0) -> Recent:
    return Recent(KEPT_VALUES // stream.channels, start)


def opening(recipe: Recipe) -> Job[tuple[Work, Array]]:
    """With its first samples."""
    work = yield from reading_work(recipe)
    return work, _preview(work.inputs["stream"])


def making(demo: MovingDemo) -> Job[tuple[Work, TrueMixing]]:
    yield Progress("Making the demo", 0)
    mixture, truth = demo.make()
    return Work(demo.title, recipe_for("track"), {"stream": stream_of(mixture)}, is_demo=True), truth


def recalling(work: Work) -> Job[tuple[Array, Recent]]:
    """The first samples of a kept run's input, and the last ones beside their outputs."""
    stream, start, outputs = work.inputs["stream"], work.result.start, work.result.outputs
    recent = new_recent(stream, start)
    with closing(stream.blocks()) as blocks:
        while not stream.frame_shape and start < len(outputs) and (block := next(blocks, None)) is not None:
            yield Progress("Reading the recording", start / len(outputs))
            stop = min(start + len(block), len(outputs))
            recent.add(block[: stop - start], outputs[start:stop])
            start = stop
    return _preview(stream), recent


def keeping(work: Work, recent: Recent) -> Job[Work]:
    """Of a live input that was not recorded, or a file that has gone since, the end is all that there is."""
    yield Progress("Keeping the run", 0)
    stream = work.inputs["stream"]
    is_in_a_file = stream.head.is_as_stored if stream.head.paths else stream.samples is not None
    if is_in_a_file or stream.frame_shape:
        return work
    start, table = recent.last()
    end = stream_of(replace(stream.head, data=table[:, : stream.channels]))
    return replace(work, inputs={"stream": end}, result=replace(work.result, stream=end, start=start))


def _preview(stream: Stream) -> Array:
    return stream.opening(1 if stream.frame_shape else PREVIEW_VALUES)
