"""A form for any settings record, made from its declared fields."""

from argparse import ArgumentTypeError
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from unbraid.data.errors import InputError
from unbraid.data.settings import Setting, SettingsRecord
from unbraid.tasks.flags import fits_a_line, parsed, typed
from unbraid_app.window.widgets.basics import button, column, explained, label, narrow_choice

Record = TypeVar("Record", bound=SettingsRecord)
Editor = QCheckBox | QComboBox | QLineEdit
AnyEditor = TypeVar("AnyEditor", bound=Editor)


class SettingsForm(QWidget, Generic[Record]):
    def __init__(self, record: type[Record], choices: Mapping[str, tuple[str, ...]] = {}) -> None:
        """`choices` turns text fields into lists whose entries depend on the data, with the default first."""
        super().__init__()
        self._record, self._shown = record, list(filter(fits_a_line, record.declared()))
        self.editors = {
            each.name: _editor(
                replace(each, choices=own, default=own[0]) if (own := choices.get(each.name)) else each
            )
            for each in self._shown
        }
        self.advanced = self._section(advanced=True)
        self.fold = button("Show advanced settings", self._toggle_advanced, "link")
        self.setLayout(column(self._section(advanced=False), self.fold, self.advanced, spacing=6))
        self.advanced.hide()
        if not any(setting.advanced for setting in self._shown):
            self.fold.hide()

    def settings(self) -> Record:
        """What the form holds. Raises `InputError`, naming the field as the form does."""
        return self._record(**{each.name: _read(each, self.editors[each.name]) for each in self._shown})

    def settings_to_run(self) -> Record:
        """The same, refused if they make no run together."""
        settings = self.settings()
        settings.check_use(lambda setting: setting.label)
        return settings

    def editor(self, name: str, kind: type[AnyEditor]) -> AnyEditor:
        editor = self.editors[name]
        assert isinstance(editor, kind)
        return editor

    def fill(self, name: str, text: str) -> None:
        self.editor(name, QLineEdit).setText(text)

    def suggest(self, hints: Mapping[str, str]) -> None:
        """What some text fields say while they are empty."""
        for name, hint in hints.items():
            self.editor(name, QLineEdit).setPlaceholderText(hint)

    def show_settings(self, settings: Record) -> None:
        for setting in self._shown:
            editor, value = self.editors[setting.name], getattr(settings, setting.name)
            if isinstance(editor, QCheckBox):
                editor.setChecked(value)
            elif isinstance(editor, QComboBox):
                editor.setCurrentText(value or "off")
            else:
                editor.setText(typed(setting, value))

    def offer_only(self, names: Collection[str]) -> None:
        for form in self.findChildren(QFormLayout):
            for name, editor in self.editors.items():
                if form.indexOf(editor) >= 0:
                    form.setRowVisible(editor, name in names)

    def _section(self, *, advanced: bool) -> QWidget:
        section = QWidget()
        form = QFormLayout(section, verticalSpacing=6)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for setting in self._shown:
            if setting.advanced == advanced:
                name, editor = label(setting.label), self.editors[setting.name]
                name.setMinimumWidth(70)
                name.setBuddy(explained(editor, setting.help, setting.label))
                name.setToolTip(editor.toolTip())
                form.addRow(name, editor)
        return section

    def _toggle_advanced(self) -> None:
        unfold = self.advanced.isHidden()
        self.advanced.setVisible(unfold)
        self.fold.setText(f"{'Hide' if unfold else 'Show'} advanced settings")


def _editor(setting: Setting) -> Editor:
    if setting.type is bool:
        box = QCheckBox()
        box.setMinimumHeight(22)
        box.setChecked(setting.default)
        return box
    if setting.choices:
        choices = narrow_choice()
        if setting.default is None:
            choices.addItem("off", None)
        for choice in setting.choices:
            choices.addItem(choice, choice)
        choices.setCurrentText(setting.default or "off")
        return choices
    is_stated = isinstance(setting.default, str | int | float)
    line = QLineEdit(
        placeholderText=str(setting.default) if is_stated else "auto" if setting.default is None else ""
    )
    line.setAcceptDrops(False)  # A file dropped here is meant for the window.
    return line


def _read(setting: Setting, editor: Editor) -> Any:
    if isinstance(editor, QCheckBox):
        return editor.isChecked()
    if isinstance(editor, QComboBox):
        return editor.currentData()
    text = editor.text().strip()
    if text.lower() in ("", editor.placeholderText()):
        return setting.default
    try:
        value = parsed(setting, text)
    except ArgumentTypeError as error:
        raise InputError(f"{setting.label}: {error}.") from None
    except ValueError:
        example = (
            "a whole number in plain digits" if setting.type is int else "a number such as 0.001 or 1e-3"
        )
        raise InputError(f"{setting.label} must be {example}, not {text!r}.") from None
    replace(setting, name=setting.label).check(value)
    return value
