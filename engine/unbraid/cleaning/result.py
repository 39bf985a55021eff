"""A recording with its components, and with any of them taken out."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from unbraid.cleaning.suggestions import Suggestion
from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.data.verdict import Verdict
from unbraid.files.naming import as_text
from unbraid.files.results.records import model_file
from unbraid.separation.separator import Separator
from unbraid.separation.settings import SeparationSettings
from unbraid.tasks.one_file import RecordingResult
from unbraid.tasks.result import Facts
from unbraid.views.figures import Channels, Figure
from unbraid.views.signals import Signals


@dataclass(frozen=True, eq=False, repr=False)
class CleaningResult(RecordingResult):
    """What `clean` and `apply_model` return. Components count from 0 here, and from 1 in the verdict.

    Attributes
    ----------
    cleaned : Mixture
        Samples x channels: the recording without the components that are `removed`.
    sources : ndarray
        Samples x components.
    separator : Separator
        The recording, with its `mixing` and `unmixing`.
    findings : list of Finding
    settings : SeparationSettings
    saved_model : Path or None
        The file that took the place of a fit.
    fit_warning : str
        Why the fit is not to be trusted, if it is not.
    suggestions : list of Suggestion, or None
        None if none were looked for.
    removed : list of int, or None
        None if no removal was asked for.
    """

    task, noun = "clean", "cleaned"

    separator: Separator
    findings: list[Finding]
    settings: SeparationSettings = field(default_factory=SeparationSettings)
    saved_model: Path | None = None
    fit_warning: str = ""
    suggestions: list[Suggestion] | None = None
    removed: list[int] | None = None
    _may_spend: bool = False
    """Whether saving may write over the recording's own array."""

    @property
    def sources(self) -> Array:
        return self.separator.sources

    @cached_property
    def cleaned(self) -> Mixture:
        return self.without(self.removed or ())

    def without(self, components: Iterable[int]) -> Mixture:
        """The recording minus those components, in place of the `removed` ones.

        Parameters
        ----------
        components : iterable of int

        Returns
        -------
        Mixture
            Samples x channels. Whatever the fit did not model stays in.
        """
        return guarding(self.separator.without(components), self.saved_model)

    @property
    def verdict(self) -> Verdict:
        count, notes = self.separator.count, [finding.message for finding in self.findings]
        is_blind = self.suggestions is not None and not self.separator.mixture.rate
        if self.removed is not None:
            numbers = ", ".join(str(component + 1) for component in self.removed) or "none"
            headline = f"Of {count} components, these were removed: {numbers}."
        elif self.saved_model and self.suggestions is None:
            headline = f"Applied {as_text(self.saved_model.parent.name)}/{as_text(self.saved_model.name)}."
            notes = notes or ["Its channels were matched by name."]
        else:
            none = "None could be judged." if is_blind else "None looks like an artefact."
            advice = "Choose with --remove LIST -o FILE." if self.suggestions else none
            headline = f"There are {count} components. {advice}"
        notes += [
            f"Component {each.component + 1}, {each.kind}: {each.reason}" for each in self.suggestions or ()
        ]
        warnings = [f"The fit: {self.fit_warning}"] if self.fit_warning else []
        warnings += [
            "Without a rate, eyes, heart, hum and muscles cannot be looked for. Set the rate."
        ] * is_blind
        return Verdict(headline, warnings + notes, trusted=not warnings)

    @property
    def origins(self) -> Sequence[Mixture]:
        return [guarding(self.separator.mixture, self.saved_model)]

    def recording(self) -> Job[Mixture]:
        cleaned = yield from self.separator.removing(self.removed or (), spend=self._may_spend)
        return guarding(cleaned, self.saved_model)

    def facts(self) -> Facts:
        return {
            "components": self.separator.count,
            "removed": [component + 1 for component in self.removed or ()],
            "suggestions": [
                asdict(each) | {"component": each.component + 1} for each in self.suggestions or ()
            ],
            "saved_model": self.saved_model and as_text(self.saved_model.name),
        }

    def figures(self) -> Sequence[Figure]:
        shown = [
            Channels("Sources", self.separator.signals()),
            Channels("Recording", Signals.of(self.separator.mixture)),
        ]
        if self.removed:
            cleaned = self.separator.preview_without(self.removed) or Signals.of(self.cleaned)
            shown.insert(0, Channels("Cleaned", cleaned))
        return shown


def guarding(mixture: Mixture, model: Path | None) -> Mixture:
    """With the model among its files, so that no output replaces it."""
    if not model:
        return mixture
    companions = (*mixture.storage.companions, model_file(model).absolute())
    return replace(mixture, storage=replace(mixture.storage, companions=companions))
