"""The Track task."""

from collections.abc import Sequence
from pathlib import Path

from unbraid.data.progress import Job
from unbraid.demos.catalogue import MOVING_DEMOS
from unbraid_app.window.tab import FileKind, Opener, Tab

OPEN_FOLDER = Opener("Open a &folder of frames…", "stack")
OPEN_LIVE = Opener("&Live input…", "microphone")


def _claims(paths: Sequence[Path]) -> Job[bool]:
    from unbraid.files.streaming import are_footage

    return (yield from are_footage(paths))


TRACK = Tab(
    title="Track",
    invitation="Drop a recording or a video here",
    hint="Follow a subspace or moving sources as they change, or split a video into background and foreground.",
    demos=MOVING_DEMOS,
    page="unbraid_app.window.track.page:TrackPage",
    icon="track",
    declines=(FileKind.STILLS, FileKind.SCENE, FileKind.SEPARATION_MODEL),
    tasks=("track",),
    openers=(OPEN_FOLDER, OPEN_LIVE),
    claims=_claims,
)
