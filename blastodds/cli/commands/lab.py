"""`blastodds lab`: copy the example notebooks to a folder, and open it in JupyterLab."""

import argparse
from importlib import import_module, resources
from importlib.util import find_spec
from pathlib import Path

from blastodds.analysis.saved.writing import write_whole
from blastodds.kernels.errors import RuleError, counted, listed, shown
from blastodds.kernels.inputs.values import whole_between

_FOLDER = "blastodds-notebooks"
# JupyterLab's options that take a value. They are declared so that the value is not mistaken for the folder.
_WITH_VALUES = "--ip", "--browser", "--config", "--log-level", "--port-retries", "--certfile", "--keyfile", "--app-dir"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=_FOLDER, help=f"where the notebooks go (default: {_FOLDER})")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--no-browser", action="store_true", help="start JupyterLab, and only print its address")
    parser.add_argument("--port", help="the port for JupyterLab on this computer")
    for option in _WITH_VALUES:
        parser.add_argument(option, dest=option, help=argparse.SUPPRESS)
    parser.set_defaults(passed_on=[])
    parser.epilog = "Any other option goes to JupyterLab, such as --allow-root or --ServerApp.open_browser=False."


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy those that the folder lacks, and give the paths of all. One that is there may be edited, so it stays."""
    ours = [one for one in resources.files("blastodds.notebooks").iterdir() if one.name.endswith(".ipynb")]
    paths = {folder / one.name: one for one in sorted(ours, key=lambda one: int(one.name.partition("_")[0]))}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        missing = [path for path in paths if not (path.exists() or path.is_symlink())]
    except OSError as error:
        raise RuleError(f"{folder} cannot be used as a folder: {error.strerror}. Name another.") from None
    for path in missing:
        write_whole(path, paths[path].read_bytes())
    if missing:
        print(f"Copied {counted(len(missing), 'notebook')} to {folder}.")
    if kept := len(paths) - len(missing):
        print(f"Kept the {kept} already in {folder}. For a fresh copy of one, rename it and run this again.")
    return list(paths)


def _passed_on(args: argparse.Namespace) -> list[str]:
    for word in args.passed_on:
        if not word.startswith("-"):
            raise RuleError(f"There is no place for {shown(word)}. Name one folder, and write options as --name=value.")
        if "." in word and "=" not in word:
            raise RuleError(f"{word} needs its value joined to it. Write it as {word}=VALUE.")
    given = vars(args)
    if (options := [f"{one}={given[one]}" for one in _WITH_VALUES if given[one]] + args.passed_on) and args.copy_only:
        raise RuleError(f"{options[0]} would go to JupyterLab, which --copy-only does not start. Leave one out.")
    return list(options)


def run(args: argparse.Namespace) -> None:
    options = [f"--port={whole_between('--port', args.port, 1, 65_535)}"] if args.port else []
    passed_on = _passed_on(args)
    folder = Path(args.folder).expanduser()
    tour = copy_notebooks(folder)[0]
    if args.copy_only:
        return
    if missing := [name for name in ("jupyterlab", "ipywidgets") if find_spec(name) is None]:
        raise RuleError(
            f"The notebooks are in {folder}, but opening them needs {listed(missing)}. Install blastodds with its "
            f'extra, "blastodds[notebook]", or run: pip install {" ".join(missing)}'
        )
    options += [f"--ServerApp.root_dir={folder.resolve()}", *(["--no-browser"] if args.no_browser else []), *passed_on]
    import_module("jupyterlab.labapp").LabApp.launch_instance([str(tour.resolve()), *options])
