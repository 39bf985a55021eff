"""Taking components out of a recording, as a task."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from unbraid.cleaning.options import CleaningOptions
from unbraid.data.errors import InputError
from unbraid.data.paths import PathName, as_path
from unbraid.data.settings import takes_settings
from unbraid.files.formats import RECORDING_FORMATS
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.task import SeparateTask
from unbraid.tasks.destination import Destination
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Steps, Task

if TYPE_CHECKING:
    from unbraid.cleaning.result import CleaningResult
    from unbraid.data.mixture import Data


class CleanTask(Task["CleaningResult"]):
    result = "unbraid.cleaning.result:CleaningResult"
    settings, options = SeparationSettings(), CleaningOptions()
    files = "The recording."
    formats, usual_format = RECORDING_FORMATS, "the input's own"
    saves_one_file = True
    warm_up = SeparateTask.warm_up

    _may_spend = False

    @classmethod
    def check_recipe(cls, recipe: Recipe, is_saved: bool) -> None:
        if (recipe.options.remove is not None) != is_saved:
            raise InputError(
                "--remove and -o go together. With neither, `unbraid clean` lists what it would suggest."
            )
        if is_saved and not recipe.options.items:
            raise InputError("--remove names no component.")

    @contextmanager
    def saving_to(self, destination: Destination) -> Iterator[None]:
        from unbraid.cleaning.result import guarding

        origin = guarding(self.inputs["mixture"], self.options.saved_model)
        self.result_type().check_saving(origin, destination)
        self._may_spend = not destination.report  # A report shows the recording as it was, too.
        yield

    def steps(self) -> Steps[CleaningResult]:
        from unbraid.cleaning.model import applying_model
        from unbraid.cleaning.segments import Segments
        from unbraid.cleaning.suggestions import suggesting

        mixture, options, model = self.inputs["mixture"], self.options, self.options.saved_model
        if model and self.settings.changed:
            raise InputError("--model takes the place of a fit, so the settings of a fit cannot go with it.")
        most = max(mixture.channels, self.settings.n_components or 0)
        options.numbered(most)  # A mistake need not wait for the fit.
        found = yield from applying_model(model, mixture) if model else self._fit()
        separator, kinds = found.separator, options.kinds
        if kinds or options.remove is None:
            every = yield from suggesting(separator, (yield from Segments.of(separator)), options.reference)
            found = replace(found, suggestions=[each for each in every if each.kind in kinds or not kinds])
        if options.remove is None:
            return found
        removed = options.numbered(separator.count) | {each.component for each in found.suggestions or ()}
        return replace(found, removed=sorted(removed), _may_spend=self._may_spend)

    def _fit(self) -> Steps[CleaningResult]:
        fit = yield from SeparateTask(self.inputs, self.settings, SeparateTask.options).steps()
        warning = "" if fit.verdict.trusted else fit.verdict.headline
        return self.result_type()(fit.separator, fit.findings, self.settings, fit_warning=warning)


@takes_settings(SeparationSettings)
def clean(
    data: Data,
    remove: int | str | Iterable[int | str] | None = None,
    *,
    rate: float | None = None,
    reference: str | None = None,
    saved_model: PathName | None = None,
    **settings: Any,
) -> CleaningResult:
    """Take components out of a recording, or find those that look unwanted.

    Parameters
    ----------
    data : array, DataFrame, MNE Raw or Epochs, or Mixture
        Samples x channels. Suggestions need its rate. It is never changed.
    remove : int, str or list of them, optional
        Components from 0, and kinds among "eye", "heart", "hum", "muscle" and "reference", which stand for all
        that are suggested as such. Text is read as on the command line, where numbers count from 1: "hum, 5-8".
        Without it, the result has `suggestions` and nothing is removed.
    rate : float, optional
        Samples a second, in place of the data's own.
    reference : str, optional
        Channels that recorded the unwanted signal itself. What is like them is suggested too.
    saved_model : path, optional
        A model.npz to use in place of a fit, as in `apply_model`.
    {settings}

    Returns
    -------
    CleaningResult
        With the `cleaned` recording, the `removed` components and a `verdict`.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> random = np.random.default_rng(0)
    >>> hum = 9 * np.sin(2 * np.pi * 50 * np.arange(5000) / 500)
    >>> data = np.column_stack([hum, random.laplace(size=(5000, 2))]) @ random.normal(size=(3, 3))
    >>> result = unbraid.clean(data, remove="hum", rate=500)
    >>> result.removed, result.cleaned.data.shape
    ([0], (5000, 3))
    >>> [path.name for path in result.save("clean.edf")]
    ['clean.edf']
    """
    from unbraid.compute.threads import single_threaded_blas
    from unbraid.data.mixture import as_mixture
    from unbraid.files.choosing import at_rate

    listed = remove if isinstance(remove, Iterable) and not isinstance(remove, str) else [remove]
    items = [each for each in listed if each is not None]
    text = None if remove is None else ",".join(each for each in items if isinstance(each, str))
    options = {"remove": text, "reference": reference, "saved_model": saved_model and as_path(saved_model)}
    with single_threaded_blas:
        result = CleanTask.call({"mixture": at_rate(as_mixture(data), rate)}, settings | options)
    if places := [each for each in items if not isinstance(each, str)]:
        return replace(result, removed=result.separator.checked([*places, *(result.removed or ())]))
    return result
