"""What is known of a mixture before a method is chosen: `auto` chooses from it, and every method uses it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.data.sampling import spread
from unbraid.dsp.alignment import start_offsets
from unbraid.separation.methods.settings import SharedSettings
from unbraid.separation.screening import alignment, rank
from unbraid.separation.screening.delays import LOWEST_SOUND_RATE, MOST_MICROPHONES, is_delayed
from unbraid.separation.screening.differences import SMALLEST_SIDE
from unbraid.separation.screening.gaps import without_gaps
from unbraid.separation.screening.marks import Exclusions, exclusions_of, unmarked
from unbraid.separation.screening.noise_floor import count_sources
from unbraid.separation.screening.recording import Microphones, screen_microphones, sound_rate
from unbraid.separation.screening.regions import cropped
from unbraid.separation.screening.training_data import (
    Subspace,
    TrainingData,
    Whitened,
    whitened_differences,
    without_glitches_or_drift,
)
from unbraid.separation.whitening.blocks import Blocks
from unbraid.separation.whitening.spectrum import find_spectrum

_UNRELATED = 0.1  # as a correlation


@dataclass(frozen=True, eq=False)
class Screening:
    """Each part is worked out when it is first asked for. The mixture is never changed."""

    mixture: Mixture
    settings: SharedSettings
    _offsets: dict[tuple[int, ...], list[int]] = field(default_factory=dict, init=False)

    @cached_property
    def exclusions(self) -> Exclusions:
        return exclusions_of(self.mixture, self.settings)

    @cached_property
    def is_delayed(self) -> bool:
        """Whether the sources reach the first few channels at different times."""
        mixture = self.mixture
        return not mixture.picture_shape and is_delayed(mixture.data[:, :MOST_MICROPHONES], mixture.rate)

    @cached_property
    def is_room(self) -> bool:
        """Whether a few microphones hear the sources with delays, or were started at different times."""
        mixture = self.mixture
        if mixture.picture_shape or not 2 <= mixture.channels <= MOST_MICROPHONES:
            return False
        if self.is_delayed:
            return True
        is_sound = LOWEST_SOUND_RATE <= (mixture.rate or 0) < mixture.samples
        return is_sound and _seem_unrelated(mixture) and any(self._offsets_of(range(mixture.channels)))

    @cached_property
    def microphones(self) -> Microphones:
        """For a method that filters, and so can neither leave samples out nor blend channels."""
        return screen_microphones(self.mixture, self.exclusions, self._offsets_of)

    def delay_findings(self) -> list[Finding]:
        """For a method that cannot undo delays."""
        is_few = self.mixture.channels <= MOST_MICROPHONES
        if not (self.settings.screen and (is_few or self.mixture.kind == "sound") and self.is_delayed):
            return []
        limit = "" if is_few else f", from at most {MOST_MICROPHONES} of the microphones"
        message = (
            "The sources reach the channels at different times, as in a room, and this method cannot undo "
            f"that: expect them still to be mixed. The room method can{limit}."
        )
        return [Finding("delayed", message)]

    def _training_data(self, part: Mixture, *, robust: bool) -> Job[TrainingData]:
        """`part` without marks and gaps. A `robust` copy is also thinned, and rid of glitches and drift."""
        findings: list[Finding] = []
        screens = self.settings.screen
        copy, rows = unmarked(part, self.exclusions, findings, thin=robust and screens)
        if screens:
            copy, complete = yield from without_gaps(copy, findings)
            rows = rows if complete is None else complete if rows is None else rows[complete]
        spectrum = yield from find_spectrum(copy, standardise=robust)
        data = TrainingData(copy, rows, spectrum.mean, spectrum, findings)
        if robust and screens and not part.picture_shape:
            data = yield from without_glitches_or_drift(data)
        rank.require_channels(self.mixture, data.spectrum, least=2 if robust else 1)
        data.findings.extend(rank.rank_findings(self.mixture, data.spectrum, self.exclusions.channels))
        return data

    def principal_axes(self) -> Job[Subspace]:
        """Of the channels in their own units, with all their variance."""
        data = yield from self._training_data(self._region_of(self.mixture), robust=False)
        space, copy = data.spectrum, data.mixture
        rank.require_rank(self.mixture, space, self.settings.n_components or space.rank)
        suggested = count_sources(copy, space)
        return Subspace(self.mixture, None, data.mean, space, space, copy.samples, suggested, data.findings)

    def whitened(self, keep_all: bool = False, of_differences: bool | None = False) -> Job[Whitened]:
        """A direction for each source. With `keep_all`, no fewer than stand above the noise.

        If `of_differences` is None, differences are taken of pictures that are large enough.
        """
        findings: list[Finding] = []
        aligned, shifts, part = yield from self._aligned(findings)
        data = yield from self._training_data(part, robust=True)
        findings += data.findings
        count, suggested = self._counts(data, keep_all, findings)
        copy, space, blocks, scale = data.mixture, data.spectrum.whitened(count), data.blocks, None
        has_differences = min((part.picture_shape or (0,))[:2]) >= SMALLEST_SIDE
        if of_differences and not has_differences:
            least = f"{SMALLEST_SIDE} x {SMALLEST_SIDE}"
            raise InputError(f"{part.title}: the differences model needs pictures of {least} or more.")
        if has_differences and of_differences is not False:
            copy, space, scale = yield from whitened_differences(part, space)
        if blocks is None or blocks.channels != space.rank:
            blocks = yield from Blocks.project(copy.data, space.mean, space.axes)
        found = data.mean, data.spectrum, space, blocks.samples, suggested, findings, scale
        return Whitened(aligned, shifts, *found, blocks=blocks, rows=data.rows)

    def _offsets_of(self, channels: Iterable[int]) -> list[int]:
        if (key := tuple(channels)) not in self._offsets:
            self._offsets[key] = start_offsets(self.mixture.data, sound_rate(self.mixture), key)
        return self._offsets[key]

    def _region_of(self, mixture: Mixture, margin: int = 0) -> Mixture:
        return cropped(mixture, self.settings.region, margin) if margin or self.settings.region else mixture

    def _aligned(self, findings: list[Finding]) -> Job[tuple[Mixture, Array | None, Mixture]]:
        """The pictures brought into line, their shifts, and the part of them to learn from."""
        mixture = self.mixture
        shifts = alignment.find_shifts(mixture) if mixture.picture_shape and self.settings.screen else None
        if shifts is None:
            return mixture, None, self._region_of(mixture)
        aligned = yield from alignment.shifted(mixture, -shifts)
        offsets = zip(mixture.names, shifts, strict=True)
        moved = [f"{name} by ({shift[1]:.2f}, {shift[0]:.2f})" for name, shift in offsets if shift.any()]
        message = f"Aligned to the first picture, from pixels right and down of it: {listing(moved)}."
        findings.append(Finding("shifted", message))
        return aligned, shifts, self._region_of(aligned, math.ceil(np.abs(shifts).max()) + 1)

    def _counts(self, data: TrainingData, keep_all: bool, findings: list[Finding]) -> tuple[int, int]:
        """How many directions to keep, and how many seem to hold sources."""
        asked, found = self.settings.n_components, data.spectrum.rank
        count = suggested = count_sources(data.mixture, data.spectrum) if self.settings.screen else found
        overrule = "Set the number of sources to overrule this."
        if asked:
            count = max(count, asked) if keep_all else asked
        elif self.settings.mosaic and count > 2:
            count = suggested = 2
            message = "A polariser parts a scene from its reflection, so two sources were separated."
            findings.append(Finding("mosaic", f"{message} {overrule}"))
        elif count < found:
            seen = (
                f"{count} of {found} directions stand above the sensors' noise, so that many were separated."
            )
            findings.append(Finding("noise", f"{seen} {overrule}"))
        rank.require_rank(self.mixture, data.spectrum, count)
        return count, suggested


def _seem_unrelated(mixture: Mixture) -> bool:
    """Whether the channels fall into uncorrelated groups: far cheaper to learn than their offsets."""
    rows = spread(range(mixture.samples - 1), 4096)
    with np.errstate(all="ignore"):
        slopes = np.nan_to_num(mixture.data[rows + 1] - mixture.data[rows], posinf=0, neginf=0)
        related = np.abs(np.corrcoef(slopes.T)) > _UNRELATED
    return not np.linalg.matrix_power(related, mixture.channels).all()
