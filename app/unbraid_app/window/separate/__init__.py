"""The Separate task."""

from unbraid.demos.catalogue import DEMOS
from unbraid_app.window.tab import FileKind, Opener, Tab

SEPARATE = Tab(
    title="Separate",
    invitation="Drop mixed sound, pictures or a sensor recording here",
    hint="One recording with several channels, several mono recordings, or several pictures of one scene.",
    demos=DEMOS,
    page="unbraid_app.window.separate.page:SeparatePage",
    icon="separate",
    declines=(FileKind.SILENT_VIDEO, FileKind.SCENE),
    openers=[Opener("&Batch a folder…", "stack")],
    tasks=("separate", "clean", "mix"),
)
