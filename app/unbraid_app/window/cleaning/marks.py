"""Keeps the marked channels and spans the same as those in the settings form, which a fit reads."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from unbraid.cleaning.edits import Edits
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.selection import format_channels, format_spans, parse_channels, parse_spans
from unbraid.separation.settings import SeparationSettings
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.widgets.settings_form import SettingsForm


class Marks(QObject):
    def __init__(self, history: History, form: SettingsForm[SeparationSettings]) -> None:
        super().__init__(form)
        self._history = history
        self._mixture: Mixture | None = None
        self._shown = Edits()
        self._channels, self._spans = self._field(form, "skip_channels"), self._field(form, "skip_spans")
        history.changed.connect(self._follow)

    def start_over(self, mixture: Mixture) -> None:
        self._mixture, self._shown = mixture, Edits()
        self._channels.clear()
        self._spans.clear()
        self._spans.setEnabled(not mixture.picture_shape)

    def fill(self) -> None:
        """Put the marks in the form."""
        assert self._mixture
        self._shown = marks = self._history.edits.marks
        self._channels.setText(format_channels(marks.skipped_channels, self._mixture.names))
        self._spans.setText(format_spans(marks.skipped_spans, self._mixture.rate))

    def toggle_channel(self, channel: int) -> None:
        assert self._mixture
        edits = self._history.edits.toggled("skipped_channels", channel)
        self._history.record(f"the mark on {self._mixture.names[channel]}", edits)

    def add_span(self, span: range) -> None:
        edits = self._history.edits
        self._history.record("marking a span", edits.with_spans([*edits.skipped_spans, span]))

    def remove_span_at(self, sample: int) -> None:
        edits = self._history.edits
        others = (span for span in edits.skipped_spans if sample not in span)
        self._history.record("clearing a span", edits.with_spans(others))

    def take_typed(self) -> None:
        with suppress(InputError):  # Run says what is wrong.
            typed = self.parsed(self._channels.text(), self._spans.text())
            edits = replace(self._history.edits, skipped_channels=typed.skipped_channels)
            self._history.record("the typed marks", edits.with_spans(typed.skipped_spans))

    def parsed(self, channels: str | None, spans: str | None) -> Edits:
        mixture = self._mixture
        assert mixture
        places = frozenset(parse_channels(channels or "", mixture.names, mixture.title))
        rows = parse_spans(spans or "", mixture.samples, mixture.rate, mixture.title)
        return Edits(skipped_channels=places).with_spans(rows)

    def _field(self, form: SettingsForm[SeparationSettings], name: str) -> QLineEdit:
        field = form.editor(name, QLineEdit)
        field.setPlaceholderText("none")
        field.editingFinished.connect(self.take_typed)
        return field

    def _follow(self) -> None:
        if self._history.edits.marks != self._shown:
            self.fill()
