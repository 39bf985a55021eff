"""A feature in the real window, from opening its files to opening its project again."""

from functools import partial

from PySide6.QtCore import QEventLoop, QTimer

from timing import timed
from unbraid_app.window.cleaning.jobs import save_cleaned
from unbraid_app.window.launch import open_window
from unbraid_app.window.plots.channels import ChannelView
from unbraid_app.window.widgets.export_dialog import ExportDialog
from unbraid_app.window.worker import Worker

TYPED = {"pca": "10", "track": "4", "video": "4"}


class Window:
    def __init__(self, tab):
        self.shell = open_window()
        titles = [self.shell.tabs.tabText(index) for index in range(self.shell.tabs.count())]
        self.shell.tabs.setCurrentIndex(titles.index(tab))
        self.until_drawn(self.shell.host.prepare)

    @property
    def pane(self):
        return getattr(self.shell.host.page, "pane", self.shell.host.page)

    def until_drawn(self, act):
        """Seconds from `act` until every job has ended and every drawing is final."""

        def wait():
            act()
            loop, poll = QEventLoop(), QTimer(interval=10)
            poll.timeout.connect(lambda: self._is_quiet() and loop.quit())
            poll.start()
            loop.exec()

        seconds, _ = timed(wait)
        if problem := self.shell.status.problem.text():
            raise RuntimeError(problem)
        return seconds

    def use(self, name, files, out):
        """Seconds to open, to run, to export, to save the project and to open that."""
        project = out.with_suffix(".unbraid")
        steps = [
            lambda: self.shell.open_files(files),
            lambda: self._run(name),
            lambda: self._save_cleaned(out) if name == "clean" else self._export(out, name == "report"),
            lambda: self.shell.projects.save_to(project),
            lambda: self.shell.open_files([project]),
        ]
        return [self.until_drawn(step) for step in steps]

    def _is_quiet(self):
        busy = any(worker.busy for worker in self.shell.findChildren(Worker))
        return not busy and all(view.settled for view in self.shell.findChildren(ChannelView))

    def _run(self, name):
        if name in TYPED:
            self.pane.form.fill("n_components", TYPED[name])
        if name == "pca":
            self.pane.form.editors["method"].setCurrentText("pca")
        if name == "video":
            self.pane.real_time.setChecked(False)
        if name == "clean":
            self.pane.cleaning.set_open(True)
        self.pane.controls.run.trigger()

    def _export(self, out, with_report):
        self.pane.export.trigger()
        dialog = self.shell.findChild(ExportDialog)
        dialog.folder.show_path(out)
        dialog.report.setChecked(with_report)
        dialog.accept()

    def _save_cleaned(self, out):
        save = partial(save_cleaned, self.pane.cleaning.separator, None, [0], out)
        self.pane.exporter.write(save, lambda _: None)
