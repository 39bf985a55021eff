"""The two ways to a known answer: load the true sources, or mix what is loaded."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress, at_once
from unbraid.demos.catalogue import Demo
from unbraid.files.loading import read_files
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work
from unbraid.separation.judging.measures import check_truth
from unbraid.separation.trials.mixing import Trial, matrix_for
from unbraid.separation.trials.settings import MixingSettings
from unbraid.separation.trials.task import MixTask
from unbraid.tasks.listing import recipe_for
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import ActionButton, action, column, label
from unbraid_app.window.widgets.settings_dialog import SettingsDialog
from unbraid_app.window.widgets.settings_form import SettingsForm


class MixDialog(SettingsDialog):
    def __init__(self, parent: QWidget, sources: Mixture) -> None:
        super().__init__(parent, "Mix for a trial", SettingsForm(MixingSettings))
        self._sources = sources
        self.form.suggest({"matrix": "random, or rows such as 1 0.5; 0.4 1", "snr": "no noise"})
        about = (
            f"Takes the {sources.channels} loaded channels as true sources and mixes them, so that a run can "
            "be scored against the right answer. Your files are not changed."
        )
        self.arrange("Mix", label(about, "muted", wrap=True), self.form)

    def _choice(self) -> MixingSettings:
        settings: MixingSettings = self.form.settings()
        matrix_for(self._sources, settings)
        return settings


class InputTools(QWidget):
    """For a task that has the inputs "mixture" and "truth", and the option `truth`."""

    truth_loaded = Signal(Work)
    """The work that was last followed, now with its true sources."""

    def __init__(self, page: TaskPage[Any]) -> None:
        super().__init__()
        self._page, self._loader = page, page.loader
        tip = "If you have the sources by themselves, runs are scored against them."
        self.choose_truth = action(self, "Load &true sources…", self._choose_truth, tip=tip)
        tip = "Mix the open channels, to see how well they come apart again."
        self.mix = action(self, "&Mix for a trial…", self._ask_how_to_mix, tip=tip)
        self.menu_actions = [self.choose_truth, self.mix]
        self.known = label(role="muted")
        self.setLayout(
            column(self.known, *(ActionButton(each, "link") for each in self.menu_actions), spacing=0)
        )
        for each in self.menu_actions:
            each.setEnabled(False)
        self.known.hide()

    def follow(self, work: Work, shown: Mixture | None = None) -> None:
        """`shown` stands for its mixture, if the page has rearranged that."""
        truth: Mixture | None = work.inputs.get("truth")
        self._work, self._mixture = work, shown or work.mixture
        self._sources = truth or self._mixture
        for each in self.menu_actions:
            each.setEnabled(self._sources.channels > 1)
        self.known.setText(f"{truth.channels} true sources known" if truth else "")
        self.known.setVisible(truth is not None)

    def open_truth(self, paths: Sequence[Path]) -> None:
        self._loader.start(_reading_truth(self._mixture, paths), self._take_truth)

    def _choose_truth(self) -> None:
        beside = next((str(path.parent) for path in self._mixture.paths), "")
        if names := QFileDialog.getOpenFileNames(self, "Load the true sources", beside)[0]:
            self.open_truth([Path(name) for name in names])

    def _take_truth(self, truth: Mixture) -> None:
        work = self._work
        recipe = work.recipe.with_options(truth=tuple(path.absolute() for path in truth.paths))
        self.truth_loaded.emit(replace(work, recipe=recipe, inputs={**work.inputs, "truth": truth}))

    def _ask_how_to_mix(self) -> None:
        def take(trial: Trial) -> None:
            title = f"Trial mixture of {sources.title if sources.paths else 'the demo'}"
            is_as_read = any(sources is each for each in work.inputs.values())
            reading = ReadingSettings(**sources.storage.choices)
            recipe = recipe_for("mix", *sources.paths * is_as_read, settings=trial.settings, reading=reading)
            mixing = Work(title, recipe, {"mixture": sources}, trial, is_demo=work.is_demo)
            self._page.finished.emit(at_once(mixing))
            self._page.take(to_separate(self._page.task, mixing))

        def start(settings: MixingSettings) -> None:
            self._loader.start(MixTask({"mixture": sources}, settings, MixTask.options).steps(), take)

        work, sources = self._work, self._sources
        dialog = MixDialog(self, sources)
        dialog.chosen.connect(start)
        dialog.open()


def making_demo(task: str, demo: Demo) -> Job[Work]:
    yield Progress("Making the demo", 0)
    mixture, truth = demo.make()
    if truth is not None:
        names = [f"True {number + 1}" for number in range(truth.shape[1])]
        truth = replace(mixture, data=truth, names=names, units=[], resolution=[])
    return _made(task, demo.title, mixture, truth, is_demo=True)


def to_separate(task: str, mixing: Work) -> Work:
    trial: Trial = mixing.result
    return _made(task, mixing.title, trial.mixture, trial.truth, mixing.is_demo)


def _made(task: str, title: str, mixture: Mixture, truth: Mixture | None, is_demo: bool) -> Work:
    inputs = {"mixture": mixture} | ({"truth": truth} if truth else {})
    return Work(title, recipe_for(task), inputs, is_demo=is_demo)


def _reading_truth(mixture: Mixture, paths: Sequence[Path]) -> Job[Mixture]:
    truth = yield from read_files(paths, ReadingSettings(**mixture.storage.choices).of_time)
    check_truth(mixture, truth)
    return truth
