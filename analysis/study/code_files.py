"""The designer's own Python files that a study needs, and where each goes in a folder that is to rerun it."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from blastodds.kernels.inputs import record
from blastodds.kernels.model.bytecode.prepare_inputs import files_read
from blastodds.kernels.rule import Rule


class CodeFiles:
    """`files` are those that are still as they were read, by their place. It has what the Python opens, too."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.files: dict[str, bytes] = {}
        self._folders: dict[str, str] = {}  # by a rule's file: nothing, unless another rule has taken its names
        for rule in rules:
            if rule.files and (main := next(iter(rule.files))) not in self._folders:
                own, folder = _files_of(rule), ""
                while any(self.files.get(folder + name, data) != data for name, data in own.items()):
                    folder = f"other/{folder}"
                self._folders[main] = folder
                self.files |= {folder + name: data for name, data in own.items()}

    def name_of(self, rule: Rule) -> str:
        """What a study beside these files calls the rule."""
        return self._folders.get(next(iter(rule.files), ""), "") + rule.name


def _files_of(rule: Rule) -> dict[str, bytes]:
    """A file keeps its place below the rule's own, where an import or an `open` will look for it."""
    main, found = Path(next(iter(rule.files))), {}
    texts = {number.parsed for number in rule.numbers.values() if isinstance(number.parsed, str)}
    named = {Path(text).absolute() for text in texts if record.without_folder(text) != text}
    for file in *map(Path, rule.files), *files_read(rule.variant.cls):
        homes = [home for home in (main.parent, Path.cwd()) if file.is_relative_to(home) and ".." not in file.parts]
        name = file.relative_to(homes[0]).as_posix() if homes and file not in named else file.name
        with suppress(OSError):
            data = file.read_bytes()
            if rule.files.get(str(file)) in (None, hashlib.sha256(data).hexdigest()):
                found[rule.name.rpartition(":")[0] if file == main else name] = data
    return found
