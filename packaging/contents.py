"""What goes into the executable beyond what PyInstaller finds, and what is left out."""

import re
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.depend import dylib
from PyInstaller.depend.bindepend import get_imports

PACKAGING = Path(__file__).parent
ROOT = PACKAGING.parent
SOURCE_ROOTS = [ROOT / "engine", ROOT / "app"]
FONTS = Path("/usr/share/fonts/truetype/dejavu")

# imagecodecs loads its codecs by name. These serve PNG and the TIFF compressions that tifffile decodes.
CODECS = [
    *("shared", "shared_cython", "imcd", "png", "ccitt", "deflate", "jpeg2k", "jpeg8", "jpegsof3", "jpegxl"),
    *("jpegxr", "lerc", "ljpeg", "lzma", "webp", "zlib", "zstd"),
]
UNUSED_MODULES = [
    *("sklearn", "cloudpickle", "joblib", "narwhals"),  # Only the library's estimators need these.
    *("PIL._avif", "PIL._imagingft", "PIL._imagingtk", "PIL.ImageQt", "PySide6.QtTest", "PySide6.QtUiTools"),
    *(
        "_curses",
        "numba.np.ufunc.omppool",
        "numba.np.ufunc.tbbpool",
        "pyqtgraph.examples",
        "pyqtgraph.opengl",
        "readline",
        "sqlite3",
        "tkinter",
    ),
]
QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)|imageformats/(lib)?q(svg|jpeg)|iconengines/|styles/"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdg|wayland-(shell|decoration)"
    r"|multimedia/(libdarwin|windows)|permissions/"
)


def own_modules():
    """Found by their files, so that a module that is imported by name is never missed."""
    paths = [path.relative_to(root).with_suffix("") for root in SOURCE_ROOTS for path in root.rglob("*.py")]
    return [".".join(path.parts).removesuffix(".__init__") for path in paths if path.name != "__main__"]


def foreign_modules():
    """Whatever else is installed here, such as the test tools, which libraries import if they can."""
    lock = (PACKAGING / "requirements-app.txt").read_text("utf-8").splitlines()
    wanted = {"unbraid", *(canonicalize_name(Requirement(line).name) for line in lock)}
    owners = packages_distributions()
    return [module for module, names in owners.items() if wanted.isdisjoint(map(canonicalize_name, names))]


def data_files():
    """Pairs of a source and the folder that it goes to."""
    files = [(ROOT / "resources", "unbraid_app/resources"), (ROOT / "build" / "kernels", "unbraid/kernels")]
    for root in SOURCE_ROOTS:
        others = (path for path in root.rglob("*.*") if path.is_file() and path.suffix not in (".py", ".pyc"))
        files += [(path, path.parent.relative_to(root)) for path in others]
    if sys.platform == "linux":
        fonts = [PACKAGING / "fonts.conf", FONTS / "DejaVuSans.ttf", FONTS / "DejaVuSans-Bold.ttf"]
        files += [(path, "fonts") for path in fonts]
    return [(str(source), str(folder)) for source, folder in files]


def choose_system_libraries():
    """PyInstaller leaves display libraries to the system for its graphics drivers, but Unbraid loads no driver."""
    usual = dylib.include_library
    display = re.compile(r"lib(E?GL|OpenGL|drm|xcb|wayland)")
    # libmvec is a part of glibc, and works only with the rest of its own version.
    dylib.include_library = lambda name: (
        "libmvec" not in name and (bool(display.match(Path(name).name)) or usual(name))
    )


def pruned(binaries, datas):
    """Without the Qt plug-ins that are never loaded, the libraries that only they need, and links to those."""
    binaries = [entry for entry in binaries if not _is_unused(entry[0])]
    datas = [entry for entry in datas if not _is_unused(entry[0])]
    if sys.platform != "linux":
        return binaries, datas
    binaries = _in_use(binaries)
    kept = {Path(name) for name, _, _ in binaries}
    return binaries, [entry for entry in datas if entry[2] != "SYMLINK" or Path(entry[1]) in kept]


def strip(folder):
    """Only the largest: stripping can break the files of wheels whose libraries were renamed."""
    patterns = ("libpython*", "python3*/lib-dynload/*", "llvmlite/binding/*.so", "fastnumbers/*.so")
    subprocess.run(
        ["strip", "--strip-unneeded", *(path for each in patterns for path in folder.glob(each))], check=True
    )


def _is_unused(name):
    name = Path(name).as_posix()
    return name.startswith("PySide6/") and (
        "/translations/" in name or ("/plugins/" in name and not QT_PLUGINS.search(name))
    )


def _in_use(binaries):
    def is_dependency(name, kind):
        folder = Path(name).parent.as_posix()
        is_shared = folder in (".", "PySide6/Qt/lib") or folder.endswith(".libs")
        return is_shared and kind == "BINARY" and not name.startswith("libpython")

    roots = [source for name, source, kind in binaries if not is_dependency(name, kind)]
    sources = {Path(name).name: source for name, source, _ in binaries}
    needed = set()
    while roots:
        found = {Path(name).name for name, _ in get_imports(roots.pop())} - needed
        needed |= found
        roots += [sources[name] for name in found if name in sources]
    return [
        entry for entry in binaries if Path(entry[0]).name in needed or not is_dependency(entry[0], entry[2])
    ]
