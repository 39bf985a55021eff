"""A seeded random user of the real window, who stops at the first fault.

    python benchmarks/random_user.py SEED ACTIONS FOLDER [--no-demos]

A fault is a crash, a hang, an error of the program's own, or a result shown beside another input than its own.
The seed fixes the choices. What is on offer also depends on timing, so a failure prints the latest actions.
"""

import faulthandler
import random
import sys
import time
import traceback
from collections import deque
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QTabBar,
)

from unbraid_app import error_log
from unbraid_app.window.launch import open_window
from unbraid_app.window.widgets.export_dialog import ExportDialog
from unbraid_app.window.worker import State, Worker

HANG_SECONDS = 240
"""Long enough for a first compile on a busy machine."""
AVOIDED = ("Play", "Live input", "Batch", "Quit", "Runs", "About", "Demo")
"""These need a device, leave the window, or are actions of their own."""
TYPED = ("", "", "", "1", "2", "3", "0", "0.5", "1-2", "x", "<b>=1</b>")
RECORDINGS = ("one.wav", "<b>two &amp; 'три'.wav", "pair.wav", "table.csv", "wide.npy")
GROUPS = (*([name] for name in RECORDINGS), ["a.png", "b.png"], ["frames"], ["broken.edf"])


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the window never came to rest"
        wait(0.005)


def is_at_rest(shell):
    return all(worker.state is not State.RUNNING for worker in shell.findChildren(Worker))


def write_recording(path, seed):
    """Each has a length and an offset of its own, by which its results are known."""
    rng = np.random.default_rng(seed)
    channels = 2 if path.stem == "pair" else rng.integers(3, 6)
    sources = rng.laplace(size=(rng.integers(2000, 6000), channels))
    data = 0.02 * sources @ (np.eye(channels) + 0.4) + rng.uniform(-0.3, 0.3, channels)
    if path.suffix == ".wav":
        soundfile.write(path, data, 8000)
    elif path.suffix == ".npy":
        np.save(path, data)
    else:
        names = ["=1+1", "<img src=x>", "../up", "a&b"][: channels - 1]
        np.savetxt(path, data, "%.5f", ",", header=",".join([*names, "target"]), comments="")


def write_inputs(folder):
    (folder / "frames").mkdir(parents=True)
    for seed, name in enumerate(RECORDINGS):
        write_recording(folder / name, seed)
    scenes = np.random.default_rng(0).random((2, 48, 64)).cumsum(axis=2) % 8
    for number, name in enumerate(["a.png", "b.png", *(f"frames/{each}.png" for each in range(10))]):
        Image.fromarray((8 * scenes[0] + (2 + 9 * number % 20) * scenes[1]).astype(np.uint8)).save(
            folder / name
        )
    (folder / "broken.edf").write_bytes(b"0" * 300)


def pairs_on_show(page):
    """The input that the page shows, beside the one behind each result that it shows."""
    pane = getattr(page, "pane", page)
    match type(pane).__module__.removeprefix("unbraid_app.window."):
        case "separate.page" if hasattr(page, "work"):
            drawn = [panel.view.signals for panel in (pane.panels.inputs, pane.panels.outputs)]
            behind = [each.mixture for each in drawn if each]
            behind += [each.mixture for each in (page.result, page.cleaning.separator) if each]
            return [(page.mixture, each) for each in behind]
        case "track.page" if page.result:
            return [(page.work.mixture, page.result.stream.head)]
        case "regress.prediction_page" | "regress.proportions_page" | "regress.cancellation_page" if (
            pane.result
        ):
            return list(zip(pane.work.inputs.values(), pane.result.origins, strict=True))
        case "compare.page" if page.shown:
            return [(page.work.mixture, page.shown.mixture)]
    return []


def check_numbers(page):
    """A reopened result is tied to its input anew, so only its numbers can tell whether it belongs."""
    if not (result := getattr(page, "result", None)):
        return
    if page.task == "separate" and result.separator.can("patterns") and page.mixture.kind != "pictures":
        used = result.unmixing.any(axis=0)
        data = page.mixture.data[:, used]
        assert (abs(result.mean[used] - data.mean(axis=0)) <= data.std(axis=0)).all(), "another's result"
    elif page.task == "track" and result.is_complete:
        assert len(result.outputs) == page.work.inputs["stream"].samples, "another's result"


class RandomUser:
    def __init__(self, seed, folder, demos):
        self.random, self.folder = random.Random(seed), folder
        self.latest, self.faults, self.checked, self.windows = deque(maxlen=25), [], 0, 0
        self.weights = {
            self.open: 8,
            self.run: 14,
            self.steer: 8,
            self.export: 6,
            self.edit_or_undo: 8,
            self.use_menu: 14,
            self.click: 12,
            self.adjust: 6,
            self.switch_task: 5,
            self.go_back: 4,
            self.let_it_finish: 10,
            self.change_a_file: 1,
            self.open_demo: 0.7 * demos,
            self.close: 0.5,
        }
        write_inputs(folder / "inputs")
        error_log.record = lambda error: self.faults.append(error) or ""
        sys.excepthook = lambda _, error, __: self.faults.append(error)
        # These wait for an answer in a loop of their own.
        QFileDialog.getOpenFileNames = lambda *_: ([str(path) for path in self._some_files()], "")
        QFileDialog.getOpenFileName = lambda *_: (str(self._some_files()[0]), "")
        QFileDialog.getExistingDirectory = lambda *_: str(folder / "inputs" / "frames")
        self._start()

    def act(self):
        faulthandler.dump_traceback_later(1.5 * HANG_SECONDS, exit=True)
        dialog = QApplication.activeModalWidget()
        (action,) = self.random.choices(list(self.weights), list(self.weights.values()))
        self.latest.append(f"{self.shell.host.tab.title}: {'answer' if dialog else action.__name__}")
        self.answer(dialog) if dialog else action()
        wait(self.random.choice([0, 0, 0, 0.03]))
        if self.faults:
            raise self.faults[0]
        for page in filter(None, (self.shell.tabs.widget(at).page for at in range(self.shell.tabs.count()))):
            for shown, behind in pairs_on_show(page):
                assert (shown.paths, shown.data.shape) == (behind.paths, behind.data.shape), (
                    "another's result"
                )
            check_numbers(page)
        page = self.shell.host.page
        self.checked += bool(getattr(getattr(page, "pane", page), "result", None))

    def open(self):
        self.shell.open_files(self._some_files())

    def open_demo(self):
        self.shell.open_demo(self._pick(self.shell.host.tab.demos, lambda demo: demo.title))

    def run(self):
        if not self.shell.host.title:
            self.open()
            self.let_it_finish()
        self.use_menu("Run")

    def steer(self):
        self.use_menu("Run", "Step", "Pause", "Continue")
        self.use_menu("Step", "Pause", "Continue", "Stop")

    def export(self):
        self.let_it_finish()
        self.use_menu("Export", "Save cleaned")

    def edit_or_undo(self):
        self.click("Flip", "Remove", "Skip") if self.random.random() < 0.5 else self.use_menu("Undo", "Redo")

    def use_menu(self, *starts):
        entries = (entry for menu in self.shell.menuBar().actions() for entry in menu.menu().actions())
        if entry := self._pick_by_text(entries, starts):
            entry.trigger()
            self.shell.projects.runs.panel.hide()

    def click(self, *starts):
        buttons = self.shell.findChildren(QAbstractButton) if self.shell.host.title else []
        if button := self._pick_by_text(buttons, starts):
            button.click()
            self.shell.projects.runs.panel.hide()

    def adjust(self, window=None):
        kinds = QComboBox, QLineEdit, QAbstractSlider, QTabBar
        fields = (each for kind in kinds for each in (window or self.shell.host).findChildren(kind))
        usable = [each for each in fields if each.isVisible() and each.isEnabled()]
        match field := self._pick(usable, lambda each: each.accessibleName() or type(each).__name__):
            case QLineEdit() if field.accessibleName() != "Folder":
                field.setText(self._pick(TYPED, repr))
                field.editingFinished.emit()
            case QAbstractSlider():
                field.setValue(self.random.randint(field.minimum(), field.maximum()))
            case QComboBox() | QTabBar() if field.count():
                field.setCurrentIndex(self._pick(range(field.count()), str))

    def answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self._pick(dialog.buttons(), QAbstractButton.text).click()
        elif isinstance(dialog, QFileDialog):
            name = Path(dialog.selectedFiles()[0]).name
            dialog.fileSelected.emit(str(self.folder / name))
            dialog.reject()
        elif self.random.random() < 0.3:
            self.adjust(dialog)
        elif self.random.random() < 0.2:
            dialog.reject()
        else:
            if isinstance(dialog, ExportDialog):
                dialog.folder.show_path(self.folder / f"results {self.random.randrange(4)}")
                dialog.report.setChecked(self.random.random() < 0.2)
            dialog.accept()

    def switch_task(self):
        self.shell.tabs.setCurrentIndex(self.random.randrange(self.shell.tabs.count()))

    def go_back(self):
        if (project := self.shell.projects.queue.project) and project.entries:
            self.shell.projects.runs.go_back(self._pick(list(project.entries), lambda id: id[:6]))

    def let_it_finish(self):
        """Anything that plays at real time gets a second."""
        patience = time.monotonic() + 1
        wait_until(lambda: is_at_rest(self.shell) or (self._is_watching() and time.monotonic() > patience))

    def change_a_file(self):
        path = self.folder / "inputs" / self._pick(RECORDINGS, str)
        path.unlink(missing_ok=True)
        if self.random.random() < 0.8:
            write_recording(path, self.random.randrange(1 << 30))

    def close(self):
        self.leave()
        self._start()

    def leave(self):
        self.shell.close()
        assert Worker.wait_for_threads(HANG_SECONDS), "a job outlived its window"
        self.shell.deleteLater()
        wait(0)

    def _start(self):
        self.shell = open_window()
        self.shell.projects.guard(self.folder / "unsaved")
        self.windows += 1

    def _is_watching(self):
        boxes = self.shell.findChildren(QAbstractButton)
        return any(box.isChecked() and box.text() in ("Play at real time", "Slow motion") for box in boxes)

    def _some_files(self):
        saved = [*self.folder.glob("*.unbraid"), *self.folder.glob("results*/model.npz")]
        if saved and self.random.random() < 0.15:
            return [self._pick(sorted(saved), str)]
        return [self.folder / "inputs" / name for name in self._pick(GROUPS, str)]

    def _pick_by_text(self, controls, starts):
        def is_wanted(text):
            return text and text.startswith(starts or "") and not text.startswith(AVOIDED)

        usable = (each for each in controls if each.isVisible() and each.isEnabled())
        wanted = [each for each in usable if is_wanted(each.text().replace("&", ""))]
        return self._pick(wanted, lambda each: each.text())

    def _pick(self, choices, describe):
        if not choices:
            return None
        choice = self.random.choice(choices)
        self.latest[-1] += f" {describe(choice)}"
        return choice


def main(seed, actions, folder, *flags):
    """Prints the windows opened, the actions after which a result was on show, and the folders exported to."""
    faulthandler.enable()
    user = RandomUser(int(seed), Path(folder).absolute(), demos="--no-demos" not in flags)
    try:
        for done in range(5 * int(actions)):  # On a busy machine, no run may have ended by the last action.
            if done < int(actions) or not user.checked:
                user.act()
        user.leave()
        assert not user.faults, user.faults
    except Exception:
        print(*user.latest, traceback.format_exc(), sep="\n", file=sys.stderr)
        user.shell.close()
        return 1
    print(user.windows, user.checked, len(list(user.folder.glob("results*"))))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
