"""Running a designer's Python file, with the files beside it that it imports, as they are on disk now."""

import hashlib
import linecache
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs import record
from blastodds.kernels.model.bytecode import opens
from blastodds.kernels.model.step_errors import blamed_on

_importing = threading.RLock()  # `sys.path` and `sys.modules` belong to the whole process


class _FromSource(SourceFileLoader):
    """Python's own bytecode cache misses an edit that keeps the file's size and comes within the second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Neighbours:
    """An import finder for the modules in one folder, which notes the files that it finds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: list[Path] = []

    def holds(self, name: str, file: str | None) -> bool:
        top = name.partition(".")[0]
        if not file or not file.endswith(".py") or top in ("blastodds", "__main__"):
            return False
        return Path(file) == self.folder / f"{top}.py" or Path(file).is_relative_to(self.folder / top)

    def find_spec(self, name: str, path: Sequence[str] | None, _: ModuleType | None = None, /) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or not self.holds(name, spec.origin):
            return None
        spec.loader = _FromSource(name, spec.origin)
        self.files.append(Path(spec.origin))
        return spec

    def unload(self) -> dict[str, ModuleType]:
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in sys.modules.copy().items()}
        return {name: sys.modules.pop(name) for name, file in files.items() if self.holds(name, file)}


@contextmanager
def _importing_beside(module: ModuleType, folder: Path) -> Iterator[_Neighbours]:
    """Imports in the folder start afresh, and leave `sys.modules` as they found it."""
    neighbours = _Neighbours(folder)
    with _importing:
        put_aside = neighbours.unload()
        sys.modules[module.__name__] = module  # dataclasses look their module up while it runs
        sys.path.insert(0, str(folder))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), neighbours)
        invalidate_caches()
        linecache.checkcache()
        try:
            yield neighbours
        finally:
            sys.meta_path.remove(neighbours)
            sys.path.remove(str(folder))
            sys.modules.pop(module.__name__, None)
            neighbours.unload()
            sys.modules.update(put_aside)


def run(path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """The names that the file defines, and the hash of each file that went into them."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise RuleError(f"{path} cannot be read: {error.strerror}.") from None
    try:
        decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        raise RuleError(f"{path.name} is not in UTF-8, as Python files must be. Save it again in UTF-8.") from None
    module, folder = ModuleType(f"_blastodds_rules_{path.stem}"), path.resolve().parent
    module.__file__ = str(path.resolve())
    with _importing_beside(module, folder) as neighbours, opens.watching() as opened, blamed_on(path.name):
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    hashes = {module.__file__: hashlib.sha256(source).hexdigest()}
    for file in *neighbours.files, *(file for file, is_only_read in opened.items() if is_only_read):
        if digest := record.digest(file):
            hashes.setdefault(str(file), digest)
    for name in hashes:
        record.note(name)
    return vars(module), hashes
