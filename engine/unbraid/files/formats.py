"""Formats, by the endings of their files. Kept free of imports, so that `--help` can list them at once."""

SOUND_FORMATS: tuple[str, ...] = ("wav", "flac")
PICTURE_FORMATS: tuple[str, ...] = ("png", "tiff")
TABLE_FORMATS: tuple[str, ...] = ("csv", "npy")
ALL_FORMATS = SOUND_FORMATS + PICTURE_FORMATS + TABLE_FORMATS
RECORDING_FORMATS = ("edf", "bdf", "csv", "tsv", "xlsx", "npy", "npz", "mat", "wav", "flac", "tiff", "png")
"""Those that are offered for a whole recording, whatever it was read from."""
PROJECT_SUFFIX = ".unbraid"

# Endings that libsndfile reads, and those of files whose sound FFmpeg reads.
SOUND_FILES = (
    ".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".aifc", ".au", ".snd", ".caf",
    ".w64", ".rf64", ".bwf", ".nist", ".sph", ".voc", ".ircam", ".sf", ".svx", ".paf", ".pvf", ".htk", ".avr",
)  # fmt: skip
SOUND_TRACKS = (".m4a", ".aac", ".wma", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi")
