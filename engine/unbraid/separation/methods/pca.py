"""Principal and minor components, by a body that rolls to the ordered axes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from unbraid.separation.methods.frame import FrameMethod

if TYPE_CHECKING:
    from unbraid.data.arrays import Array
    from unbraid.data.progress import Progress
    from unbraid.dynamics.driver import Stage


class Pca(FrameMethod):
    name = "pca"
    summary = "finds the strongest directions"
    noun = "principal component"
    _is_minor = False

    def stages(self) -> Iterator[Progress | Stage]:
        import numpy as np

        from unbraid.separation.potentials.variance import OrderedVariance

        self.subspace = yield from self.screening.principal_axes()
        space = self.subspace.space
        count = self.settings.n_components or space.rank
        self.ranking = np.arange(count)
        yield self.settling(OrderedVariance(space.variances, count, self._is_minor), count)

    def scales(self, mixing: Array) -> Array:
        """An axis has unit length."""
        lengths: Array = (mixing**2).sum(axis=0) ** 0.5
        return lengths

    def leaks(self, frame: Array) -> tuple[list[str], Array]:
        """Sampling error mixes two axes by l_i l_j / (n (l_i - l_j)^2)."""
        import numpy as np

        every = self.subspace.space.variances[:: -1 if self._is_minor else 1, np.newaxis]
        own = every[: frame.shape[1], 0]
        leaks = every * own / np.maximum(self.subspace.samples * (every - own) ** 2, every * own)
        np.fill_diagonal(leaks, 0)
        return ["fixed"] * len(own), leaks


class Mca(Pca):
    name = "mca"
    summary = "finds the weakest"
    noun = "minor component"
    _is_minor = True
