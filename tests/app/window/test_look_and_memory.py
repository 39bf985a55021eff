import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QPushButton

from unbraid_app.window.icons import set_icon
from unbraid_app.window.preferences import PREFERENCES
from unbraid_app.window.recent import MOST_RECENT, recent_files
from unbraid_app.window.shell import Shell
from unbraid_app.window.tabs import TABS
from unbraid_app.window.theme import DARK, LIGHT, THEME
from unbraid_app.window.widgets.splitter import Splitter


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = (part / 255 for part in bytes.fromhex(colour[1:]))
        linear = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_words_stand_out(colours):
    for ink in (colours.text, colours.muted, colours.accent, colours.warning):
        for ground in (colours.window, colours.surface, colours.accent_wash):
            assert contrast(ink, ground) >= 4.5
    assert contrast(colours.on_accent, colours.accent) >= 4.5


def test_icons_follow_the_chosen_theme(qtbot):
    button = QPushButton("Stop")
    qtbot.addWidget(button)
    set_icon(button, "stop")
    for choice, colours in (("dark", DARK), ("system", LIGHT)):
        THEME.choose(choice)
        assert button.icon().pixmap(16).toImage().pixelColor(8, 8).name() == colours.text


def test_the_next_start_has_the_same_size_dividers_and_recent_files(
    qtbot, shell, page, recording, settle, tmp_path
):
    PREFERENCES.keep_in(tmp_path / "window.ini")
    shell.open_files([recording])
    settle()
    halves = next(
        each for each in page.findChildren(Splitter) if each.orientation() == Qt.Orientation.Horizontal
    )
    first = halves.sizes()
    halves.moveSplitter(first[0] + 60, 1)
    shell.resize(shell.width(), 640)
    shell.close()

    PREFERENCES.keep_in(tmp_path / "window.ini")
    again = Shell(TABS)
    qtbot.addWidget(again)
    assert again.height() == 640
    again.resize(1280, 720)
    again.show()
    again.host.welcome.recent_buttons[0].click()
    qtbot.waitUntil(lambda: again.host.title == recording.name, timeout=30_000)
    halves = next(
        each for each in again.findChildren(Splitter) if each.orientation() == Qt.Orientation.Horizontal
    )
    qtbot.waitUntil(lambda: halves.sizes()[0] == first[0] + 60)
    Splitter.reset_all(again)
    assert halves.sizes() == first


@pytest.mark.parametrize("value", ["", "7", "{", '"zz"', '"[[], 3, null]"', "a, b", "\\xff\\0"])
def test_damaged_preferences_give_the_defaults(qtbot, tmp_path, value):
    lines = [f"{key}={value}" for key in ("window", "recent", "theme", "dividers")]
    (tmp_path / "window.ini").write_text("\n".join(["[General]", *lines]))
    PREFERENCES.keep_in(tmp_path / "window.ini")
    qtbot.addWidget(Shell(TABS))
    assert (recent_files(), THEME.choice) == ([], "system")


def test_recent_files_are_few_distinct_and_shown_as_text(shell, tmp_path):
    menu, paths = shell.opening.recent, [tmp_path / f"R&B {number}.wav" for number in range(12)]
    for path in (*paths, paths[-2]):
        menu.add([path])
    assert recent_files()[:3] == [[paths[-2]], [paths[-1]], [paths[-3]]]
    assert len(recent_files()) == MOST_RECENT
    menu.aboutToShow.emit()
    assert menu.actions()[0].iconText() == "1  R&B 10.wav"
    menu.actions()[-1].trigger()
    assert not recent_files()


def test_a_field_leaves_the_menus_their_keys_and_keeps_its_own(qtbot, shell, separated):
    field = separated.form.editors["n_components"]
    shell.activateWindow()
    field.setFocus()
    qtbot.waitUntil(field.hasFocus)

    def claims(key):
        event = QKeyEvent(QEvent.Type.ShortcutOverride, key, Qt.KeyboardModifier.ControlModifier)
        event.ignore()
        QApplication.sendEvent(field, event)
        return event.isAccepted()

    assert separated.export.shortcut() == QKeySequence("Ctrl+E")
    assert claims(Qt.Key.Key_Z)
    assert not claims(Qt.Key.Key_E)
    assert not claims(Qt.Key.Key_Left)  # Claimed on every platform, were it not for the guard.


def test_plots_zoom_and_pan_by_keyboard(qtbot, separated):
    lanes = separated.panels.inputs.lanes
    for key, view in (
        (Qt.Key.Key_Plus, (0.75, 2.25)),
        (Qt.Key.Key_Right, (1.05, 2.55)),
        (Qt.Key.Key_Home, (0, 3)),
    ):
        qtbot.keyClick(lanes, key)
        assert separated.panels.outputs.lanes.zoom == pytest.approx(view)
