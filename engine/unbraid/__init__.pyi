"""The public names. `__init__.py` reads this list, and so do type checkers."""

from .batches.run import batch as batch
from .cleaning.model import apply_model as apply_model
from .cleaning.suggestions import suggest as suggest
from .comparison.minimising import check_gradient as check_gradient
from .comparison.minimising import minimise as minimise
from .comparison.run import compare as compare
from .data.errors import InputError as InputError
from .data.mixture import Mixture as Mixture
from .files.loading import load as load
from .files.saving import save as save
from .files.streaming import stream as stream
from .regression.calls import load_materials as load_materials
from .regression.calls import proportions as proportions
from .regression.echo.task import cancel as cancel
from .regression.echo.task import load_pair as load_pair
from .regression.estimator import OnlineRegressor as OnlineRegressor
from .regression.run import regress as regress
from .separation.estimators import ICA as ICA
from .separation.estimators import PCA as PCA
from .separation.judging.measures import score as score
from .separation.result import Result as Result
from .separation.run import separate as separate
from .separation.trials.task import mix as mix
from .tracking.estimators import SubspaceTracker as SubspaceTracker
from .tracking.run import track as track
from .tracking.svd_tracker import SVDTracker as SVDTracker
