"""The Separate task."""

from unbraid.demos.catalogue import DEMOS
from unbraid_app.window.tab import FileKind, Opener, Page, Tab


def _import_page() -> type[Page]:
    from unbraid_app.window.separate.page import SeparatePage

    return SeparatePage


SEPARATE = Tab(
    title="Separate",
    invitation="Drop mixed sound, pictures or a sensor recording here",
    hint="One recording with several channels, several mono recordings, or several pictures of one scene.",
    demos=DEMOS,
    import_page=_import_page,
    icon="separate",
    declines=(FileKind.SILENT_VIDEO, FileKind.SCENE),
    openers=[Opener("&Batch a folder…", "stack")],
    tasks=("separate", "clean", "mix"),
)
