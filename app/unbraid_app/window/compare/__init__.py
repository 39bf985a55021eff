"""The Compare task."""

from unbraid.comparison.lessons import LESSONS
from unbraid_app.window.tab import FileKind, Tab

COMPARE = Tab(
    title="Compare",
    invitation="Drop mixed sound, pictures or a recording here",
    hint="Race learning rules on the same data from the same start.\n"
    "Change their mass, friction and step while they run.",
    demos=LESSONS,
    page="unbraid_app.window.compare.page:ComparePage",
    icon="compare",
    declines=(FileKind.SILENT_VIDEO, FileKind.SCENE, FileKind.SEPARATION_MODEL),
    tasks=("compare",),
)
