"""The window's tabs, in order."""

from unbraid.tasks.listing import TASKS
from unbraid_app.window.compare import COMPARE
from unbraid_app.window.regress import REGRESS
from unbraid_app.window.separate import SEPARATE
from unbraid_app.window.tab import Tab
from unbraid_app.window.track import TRACK

_PLAIN_PAGE = "unbraid_app.window.figure_page:FigurePage"


def tabs_for_every_task() -> list[Tab]:
    """A task that has no page of its own gets the plain one."""
    own = [SEPARATE, TRACK, REGRESS, COMPARE]
    others = [name for name in TASKS if all(name not in tab.tasks for tab in own)]
    return own + [
        Tab(name.capitalize(), "Drop files here", TASKS[name].summary, _PLAIN_PAGE, tasks=[name])
        for name in others
    ]


TABS = tabs_for_every_task()
