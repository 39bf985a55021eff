"""A pass of the tracker as a run that is kept, and back again."""

from dataclasses import replace

from unbraid.data.progress import Job, Progress
from unbraid.files.stream import stream_of
from unbraid.projects.recipe import Recipe
from unbraid.projects.work import Work
from unbraid_app.window.tab import STOPPED
from unbraid_app.window.track.jobs import Run, opened
from unbraid_app.window.track.outcome import Outcome


def tracking_work(id: str, outcome: Outcome) -> Job[Work]:
    """Of a live input that was not recorded, or a file that has gone since, the end is all that there is."""
    yield Progress("Keeping the run", 0)
    run, results = outcome.run, outcome.results
    stream, start = results.stream, 0
    is_in_no_file = not stream.head.is_as_stored if stream.head.paths else stream.samples is None
    if is_in_no_file and not stream.frame_shape:
        heard = run.signals(None)[0]
        stream, start = stream_of(replace(stream.head, data=heard.mixture.data)), heard.start
    recipe = Recipe.on(stream.head, "track", run.settings, caveat="" if results.complete else STOPPED)
    results.stream = stream
    inputs, result = {"stream": stream}, {"tracking": results, "frame": run.frame, "start": start}
    return Work(id, run.input.title, outcome.headline, recipe, inputs, result, is_demo=run.input.is_demo)


def outcome_of(work: Work) -> Job[Outcome]:
    loaded = replace(opened(work.inputs["stream"]), title=work.title, is_demo=work.is_demo)
    run, results = Run(loaded, work.recipe.settings, real_time=False), work.result["tracking"]
    yield from run.recall(results, work.result["frame"], work.result["start"])
    return Outcome(run, results)
