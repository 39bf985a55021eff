"""Online regression beside padasip, river and MLpol, and the echo canceller beside plain NLMS."""

import sys
from dataclasses import replace
from itertools import product

import numpy as np
import padasip
import soundfile
from river.linear_model import LinearRegression
from scipy.io import loadmat
from sklearn import datasets
from threadpoolctl import threadpool_limits

from recordings import DATA
from timing import duration, print_header, print_machine, print_row, timed
from unbraid import OnlineRegressor, cancel, load, load_materials, load_pair, proportions

METHODS = ("gg", "nlms", "rls", "eg", "sg", "lms", "auto")


def mlpol(X, y):
    """Gaillard, Stoltz and van Erven (2014), on the linearised square loss, with the bound found on the way."""
    regrets, squares, bound = np.zeros(X.shape[1]), np.zeros(X.shape[1]), 0.0
    predictions = np.empty(len(y))
    for row, (x, target) in enumerate(zip(X, y, strict=True)):
        weights = np.maximum(regrets, 0) / (bound + squares) if regrets.max() > 0 else np.ones(len(x))
        predictions[row] = prediction = weights @ x / weights.sum()
        regret = 2 * (prediction - target) * (prediction - x)
        regrets, squares, bound = regrets + regret, squares + regret**2, max(bound, (regret**2).max())
    return predictions


def blend(rows, inputs):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, inputs))
    return X, X @ random.dirichlet(np.ones(inputs)) + 0.05 * random.normal(size=rows)


def quickest(*functions):
    """Each one's least time over several rounds. They take turns, so a busy spell slows them alike."""
    return np.min([[timed(function)[0] for function in functions] for _ in range(7)], axis=0)


def speed():
    X, y = blend(50_000, 20)
    few, filters = 3000, padasip.filters
    vectors = list(zip(X[:few], y[:few].tolist(), strict=True))
    records = [(dict(enumerate(x.tolist())), target) for x, target in vectors]
    print_header("Method", "Million rows a second", "padasip's", "Ratio", "One row, µs", "river's")
    for method in METHODS:
        peer = (
            (lambda: filters.FilterRLS(20, mu=0.999)) if method == "rls" else lambda: filters.FilterNLMS(20)
        )
        ours, river = OnlineRegressor(method).fit(X[:9], y[:9]), LinearRegression()
        whole, theirs, single, rivers = (
            quickest(
                lambda ours=ours: ours.fit_predict(X, y),
                lambda peer=peer: peer().run(y[:few], X[:few]),
                lambda ours=ours: [ours.partial_fit(x, target) for x, target in vectors],
                lambda river=river: [river.learn_one(x, target) for x, target in records],
            )
            * 1e6
            / [len(y), few, few, few]
        )
        print_row(
            method,
            f"{1 / whole:.3g}",
            f"{1 / theirs:.3g}",
            f"{theirs / whole:.1f}x",
            f"{single:.1f}",
            f"{rivers:.1f}",
        )


def growth():
    shapes = [(2000, 100), (20_000, 100), (2000, 1000), (2000, 10_000)]
    print_header("Rows x inputs", *(f"{rows:,} x {inputs:,}" for rows, inputs in shapes))
    problems = [blend(*shape) for shape in shapes]
    for method in ("gg", "nlms", "eg", "sg", "auto"):
        print_row(method, *(duration(timed(OnlineRegressor(method).fit, *each)[0]) for each in problems))


def drifting(kind, rows, inputs, noise, random):
    """Forecasts of one seasonal signal, each with its own bias and spread, under weights that change."""
    signal = 100 + 20 * np.sin(np.arange(rows) / 30)[:, np.newaxis]
    misses = random.normal(size=(rows, inputs)) * random.uniform(1, 3, inputs)
    X = signal + random.normal(size=inputs) + misses
    anchors, quarters = random.dirichlet(np.full(inputs, 0.5), 4), np.arange(rows) * 4 // rows
    weights = {
        "steady": anchors[:1],
        "slide": np.linspace(anchors[0], anchors[1], rows),
        "jumps": anchors[quarters],
        "walk": np.exp(np.cumsum(0.08 * random.normal(size=(rows, inputs)), axis=0)),
        "one input at a time": np.eye(inputs)[random.integers(inputs, size=4)[quarters]],
    }[kind]
    return X, (X * weights).sum(axis=1) / weights.sum(axis=1) + noise * random.normal(size=rows)


def rmse(predictions, y):
    return np.sqrt(np.mean((predictions - y) ** 2))


def errors(X, y):
    return rmse(OnlineRegressor().fit_predict(X, y), y), rmse(mlpol(X, y), y)


def columns(target, *names):
    table = load(*(DATA / "regression" / name for name in names))
    column = table.names.index(target)
    return np.delete(table.data, column, axis=1), table.data[:, column]


def forecasts():
    print_header("Forecasts", "auto's RMSE", "MLpol's", "Ratio")
    for title, problem in {
        "French load, 65 experts": columns("Load", "france_load_65_experts.csv"),
        "Weekly load, 3 experts": columns("x", "weekly_experts.csv", "weekly_targets.csv"),
    }.items():
        ours, theirs = errors(*problem)
        print_row(title, f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.3f}")


def blends():
    random, cases = np.random.default_rng(3), list(product((200, 1000), (3, 10, 50), (0.05, 0.3, 1, 4))) * 4
    print_header(f"Weights, {len(cases)} runs each", "Median ratio to MLpol", "Worst", "Runs above 1.02")
    for kind in ("steady", "slide", "jumps", "walk", "one input at a time"):
        ratios = np.array([np.divide(*errors(*drifting(kind, *case, random))) for case in cases])
        print_row(kind, f"{np.median(ratios):.3f}", f"{ratios.max():.3f}", np.sum(ratios > 1.02))


def tables():
    print_header("Table", "auto", "rls with intercept", "Least squares in hindsight")
    for title, (X, y) in {
        "Weekly load from weather and calendar": columns("Load", "electric_load.csv"),
        "One Dow Jones stock from 29 others": columns("A", "djia.csv"),
        "Diabetes (scikit-learn)": datasets.load_diabetes(return_X_y=True, scaled=False),
        "Friedman 1 (scikit-learn)": datasets.make_friedman1(1000, noise=1, random_state=0),
    }.items():
        design, half = np.c_[X, np.ones(len(y))], len(y) // 2
        predictions = [
            OnlineRegressor().fit_predict(X, y),
            OnlineRegressor("rls", intercept=True).fit_predict(X, y),
            design @ np.linalg.lstsq(design, y)[0],
        ]
        print_row(title, *(f"{rmse(each[half:], y[half:]):.4g}" for each in predictions))


def bias():
    truth, random = np.array([0.7, 0.2, 0.07, 0.03]), np.random.default_rng(0)
    print_header("Rows", "auto", "gg, step 0.005", "Least squares")
    for rows in (8000, 50_000):
        misses = []
        for _ in range(20):
            X = random.normal(size=(rows, 4))
            y = X @ truth + 0.3 * random.normal(size=rows)
            found = [each.fit(X, y).coef_ for each in (OnlineRegressor(), OnlineRegressor("gg", step=0.005))]
            misses.append(abs(np.array([*found, np.linalg.lstsq(X, y)[0]]) - truth).max(axis=1))
        print_row(f"{rows:,}", *(f"{np.median(each):.4f} ({max(each):.4f})" for each in np.transpose(misses)))


def shares():
    spectra, scene = DATA / "spectra", DATA / "hyperspectral"
    print_header("Proportions", "RMS error of a share", "Time")
    for title, paths, truth in (
        ("Three sugars", [spectra / "carbs_spectra.csv"], load(spectra / "carbs_concentrations.csv").data),
        (
            "Samson",
            [scene / "samson_1.mat", scene / "end3.mat"],
            loadmat(scene / "end3.mat")["A"].T.reshape(95, 95, 3, order="F").reshape(-1, 3),
        ),
    ):
        seconds, found = timed(proportions, load_materials(*paths))
        print_row(title, f"{rmse(found.shares, truth):.4f}", duration(seconds))


def echo():
    reference, microphone = load_pair(*sorted((DATA / "regression").glob("echo_*.wav")))
    heard = microphone.data[:, 0].astype(float)
    talker = soundfile.read(DATA / "speech" / "3436-172162-0000.hq.ogg")[0][: len(heard)]
    talker *= heard.std() / talker.std()
    sent = np.pad(reference.data[:, 0].astype(float), (2047, len(heard) - reference.samples))
    taps, half = np.lib.stride_tricks.sliding_window_view(sent, 2048), slice(len(heard) // 2, None)

    def ours(sound):
        return cancel(reference, replace(microphone, data=sound.astype("f4"))).cleaned[:, 0]

    def nlms(sound):
        peer = padasip.filters.FilterNLMS(2048, mu=1.0, eps=0.01, w="zeros")
        return np.concatenate(
            [peer.run(sound[at : at + 2000], taps[at : at + 2000])[1] for at in range(0, len(sound), 2000)]
        )

    print_header("Echo", "Removed in the second half", "Talker's SNR", "Times real time")
    for title, method, rounds in (("Unbraid", ours, 5), ("padasip's NLMS, 2048 taps", nlms, 1)):
        seconds, left = min((timed(method, heard) for _ in range(rounds)), key=lambda run: run[0])
        removed = 10 * np.log10(np.mean(heard[half] ** 2) / np.mean(left[half] ** 2))
        snr = 10 * np.log10(np.mean(talker**2) / np.mean((method(heard + talker) - talker) ** 2))
        print_row(
            title, f"{removed:.1f} dB", f"{snr:.1f} dB", f"{len(heard) / microphone.rate / seconds:.0f}"
        )


if __name__ == "__main__":
    print_machine()
    with threadpool_limits(1):
        for case in (speed, growth, forecasts, blends, tables, bias, shares, echo):
            if case.__name__ in sys.argv or len(sys.argv) == 1:
                case()
