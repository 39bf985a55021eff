"""Feeds damaged input to Unbraid's own parsers, under caps on memory and time: fuzz.py CASES SEED [TARGET...].

Each must give a result or an `InputError`. Anything else is printed, and the exit status is then 1.
With NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR, a kernel that leaves its arrays is caught too.
"""

import faulthandler
import json
import os
import random
import resource
import sys
import tempfile
import traceback
import warnings
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import psutil

import unbraid
from unbraid.cleaning.edits import Edits
from unbraid.data.mixture import Annotation, Mixture
from unbraid.data.progress import finish
from unbraid.data.selection import parse_channels, parse_spans
from unbraid.projects.project import Project
from unbraid.projects.repeating import as_command, as_python
from unbraid.projects.work import Work
from unbraid.regression.model import load_model
from unbraid.separation.screening.regions import cropped
from unbraid.tasks.listing import recipe_for

SPARE_BYTES, SECONDS_A_CASE, SECONDS_TO_COMPILE = 2 << 30, 20, 300
DATA = np.random.default_rng(0).laplace(size=(200, 3)) @ (np.eye(3) + 0.4)
RECORDING = Mixture(DATA, 50, ["Fp1", "Cz", "O2"], annotations=[Annotation(1, 0.5, "blink")])
WORDS = [
    "",
    "0",
    "-1",
    "-0",
    "nan",
    "inf",
    "1e999",
    "1e-320",
    "99999999",
    "1e30",
    "0001-01-01",
    *'²٣é-,;:."[#',
]
WORDS += ["9" * 400, "9" * 5000, " " * 300, "\0", "\n", "\t", "\r", "\x14"]
NUMBERS = [0, -1, 1, 2, 7, 8, 64, 10**6, 2**31, -(2**63), 2**63 - 1, np.nan, np.inf, 1e300]
VALUES = [*NUMBERS, None, True, "", "x", "\0", "../x", [], [[]], [-1], [99], [[5, 2, 0]], {}, {"99": "x"}]


def damaged_text(text):
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice(WORDS) + text[at + random.choice([0, 1, 4, len(text)]) :]
    return text


def damaged_tree(tree):
    if not (tree and isinstance(tree, dict | list)) or random.random() < 0.1:
        return random.choice(VALUES)
    tree, key = tree.copy(), random.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    tree[key] = damaged_tree(tree[key])
    return tree


def damaged_array(array):
    array = array.copy()
    if array.dtype.kind == "U" and str(array).startswith("{"):
        return json.dumps(damaged_tree(json.loads(str(array))))
    if array.dtype.kind != "U" and array.size and random.random() < 0.7:
        part = array[random.choice(array.dtype.names)] if array.dtype.names else array
        part.flat[random.randrange(part.size)] = np.array(random.choice(NUMBERS)).astype(part.dtype)
        return array
    others = [np.zeros(array.shape, kind) for kind in ("i1", "f4", "c16", "U1", "M8[s]")]
    return random.choice([array.ravel()[1:], array.ravel()[:0], array[None], np.ones(()), *others])


def typed(text, parse):
    return lambda: parse(damaged_text(text))


def text_file(name, text, parse):
    def case():
        Path(name).write_text(damaged_text(text), "utf-8")
        parse(name)

    return case


def archive(path, use):
    use(path)
    saved = dict(np.load(path))
    names = [*saved, *(name for name in saved if name.endswith(("filled", "chosen")) for _ in range(5))]

    def case():
        name = random.choice(names)
        np.savez("bad.npz", **saved | {name: damaged_array(saved[name])})
        use("bad.npz")

    return case


def spans():
    return typed("0:01-2.5 s, 3 to end", lambda text: parse_spans(text, 200, 50, "data"))


def channels():
    return typed("fp1; 2-3", lambda text: parse_channels(text, RECORDING.names, "data"))


def regions():
    pictures = Mixture(np.zeros((400, 2)), kind="pictures", picture_shape=(20, 20))
    return typed("(1, 2, 10x12)", lambda text: cropped(pictures, text))


def matrices():
    return typed("[1 0.5 0; 0 1 2e-1]", lambda text: unbraid.mix(DATA, text))


def tables():
    texts = (
        "Title\n\ntime (s),a [uV],b,note\n0,1.5,2,x\n0.1,-3,4e2,y\n0.2,5,,z\n",
        "date;a;b\n2024-01-30;1,5;1.000,2\n2024-01-31;2,5;3\n2024-02-01;7;4\n",
        "1 2 3 4 5 6\n7 8 9 1 2 3\n",
    )
    return lambda: text_file("table.csv", random.choice(texts), unbraid.load)()


def positions():
    np.save("bare.npy", DATA[:, :2])
    texts = {
        "a.loc": "1 -18 0.5 Fp1\n2 0 0 Cz\n",
        "a.xyz": "1 1 0 0 Fp1\n2 0 0 1 Cz\n",
        "a.tsv": "name\tx\ty\tz\nFp1\t0\t1\t0\nCz\t0\t0\t1\n",
    }
    return lambda: text_file(
        *random.choice(list(texts.items())), lambda name: unbraid.load("bare.npy", positions=name)
    )()


def edf():
    dated = Mixture(**vars(RECORDING) | {"start": datetime(2024, 1, 2)})
    whole = {end: unbraid.save(dated, f"whole{end}").paths[0].read_bytes() for end in (".edf", ".bdf")}

    def case():
        end = random.choice(list(whole))
        stored = bytearray(whole[end])
        numbers = [*range(168, 256, 8), 236, 244, 252, *range(256 + 4 * 104, 256 + 4 * 136, 8), 1120, 1144]
        at = random.choice([*numbers, *random.sample(range(len(stored)), 12)])
        stored[at : at + 8] = random.choice(WORDS).encode()[:8].ljust(8)
        Path(f"bad{end}").write_bytes(stored[: random.choice([None] * 9 + [at])])
        list(unbraid.stream(f"bad{end}").blocks())
        unbraid.save(unbraid.load(f"bad{end}", span=random.choice([None, "0-"])), f"out{end}", overwrite=True)

    return case


def separation_models():
    unbraid.separate(RECORDING, method="pca").save("separated")
    return archive("separated/model.npz", lambda path: unbraid.apply_model(path, RECORDING).without([0]))


def regression_models():
    def use(path):
        learner = load_model(path).learner
        learner.learn(np.ones((40, learner.inputs)).cumsum(axis=0), DATA[:40, 0].copy())
        return learner.findings

    for method in ("auto", "rls"):
        unbraid.OnlineRegressor(method).fit(DATA[:, 1:], DATA[:, 0]).save(f"{method}.npz")
    cases = [archive(f"{method}.npz", use) for method in ("auto", "rls")]
    return lambda: random.choice(cases)()


def trackers():
    methods = ("rigid", "ica", "opast", "svd")
    for method in methods:
        unbraid.SubspaceTracker(1, method=method).fit(DATA).save(f"{method}.npz")
    cases = [
        archive(f"{method}.npz", lambda path: unbraid.SubspaceTracker.load(path).partial_fit(DATA).mean_)
        for method in methods
    ]
    return lambda: random.choice(cases)()


def projects():
    np.save("mix.npy", DATA)
    mixture, project = unbraid.load("mix.npy"), Project(Path("working"))
    recipe, edits = recipe_for("separate", Path("mix.npy")), Edits({0: "a"}, frozenset([1]))
    result = unbraid.separate(mixture, method="pca")
    finish(project.keeping(Work("mix", recipe, {"mixture": mixture}, result, edits)))
    finish(project.saving(Path("whole.unbraid")))
    with ZipFile("whole.unbraid") as saved:
        members = {name: saved.read(name) for name in saved.namelist()}

    def case():
        manifest = json.loads(members["project.json"])
        manifest = random.choice(
            [damaged_tree(manifest), manifest | {"runs": damaged_tree(manifest["runs"])}]
        )
        with ZipFile("bad.unbraid", "w") as bad:
            for name, content in (members | {"project.json": json.dumps(manifest)}).items():
                bad.writestr(name, content)
        opened = finish(Project.opening(Path("bad.unbraid"), Path("opened")))
        for entry in opened.entries.values():
            as_command(entry), as_python(entry)
            work = finish(opened.reopening(entry.id))
            for place in work.edits.flips | work.edits.removed:
                work.result.flipped(place)

    return case


TARGETS = [spans, channels, regions, matrices, tables, positions, edf]
TARGETS += [separation_models, regression_models, trackers, projects]


def main(cases, seed, *names):
    faulthandler.enable()
    warnings.simplefilter("ignore")
    faults = {}
    for target in (each for each in TARGETS if not names or each.__name__ in names):
        faulthandler.dump_traceback_later(SECONDS_TO_COMPILE, exit=True)
        random.seed(f"{target.__name__} {seed}")
        case, refused = target(), 0
        most = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + SPARE_BYTES, most))
        for _ in range(int(cases)):
            faulthandler.dump_traceback_later(SECONDS_A_CASE, exit=True)
            try:
                case()
            except unbraid.InputError:
                refused += 1
            except Exception as error:
                faults[str(traceback.extract_tb(error.__traceback__)[-1])] = traceback.format_exc(-3)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        print(target.__name__, refused, flush=True)
    print(*faults.values(), sep="\n", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main(*sys.argv[1:]))
