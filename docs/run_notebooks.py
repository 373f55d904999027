"""Run the notebooks and save them with their outputs, then draw the README's picture. `make notebooks` calls this.

Name notebooks as arguments to run only those.
"""

import base64
import io
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# A saved widget has no kernel behind it, and would show as an error.
WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(path: Path, *kernel_options: str) -> nbformat.NotebookNode:
    """The notebook, run from top to bottom in an empty folder. A cell that fails raises an error."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True, "timeout": 900}
        client = NotebookClient(
            notebook, extra_arguments=["--HistoryManager.enabled=False", *kernel_options], **options
        )
        client.execute(cwd=folder)
    return notebook


def smaller(png: bytes) -> bytes:
    """A chart has few colours, so a palette cuts it to a third of the size."""
    file = io.BytesIO()
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, "png", optimize=True)
    return file.getvalue()


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Drop what belongs to one machine or one run: kernel details, progress bars, compile messages and widgets."""
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if output.get("name") != "stderr" and output.get("metadata", {}).get("blastodds") != "progress"
            ]
            for data in (output.data for output in cell.outputs if "data" in output):
                data.pop(WIDGET, None)
                if "image/png" in data:
                    data["image/png"] = base64.b64encode(smaller(base64.b64decode(data["image/png"]))).decode()


def draw_board(path: Path) -> None:
    import blastodds as bo
    from blastodds.reports.charts.drawing import picture

    squad = [bo.ranks(10, spacing=1.5), bo.line(2, spacing=3, y=-3, side="friend")]
    result = bo.odds(bo.load("warstrike.grenade").using(figures=squad), trials=1_000_000)
    path.write_bytes(smaller(picture(result, "board", "png", dpi=200, title="A WarStrike grenade: who is at risk?")))


def main(names: list[str]) -> None:
    for path in [Path(name) for name in names] or NOTEBOOKS:
        notebook = executed(path, "--InlineBackend.figure_formats=retina")
        tidy(notebook)
        nbformat.write(notebook, path)
        print(f"{path.name}: {path.stat().st_size // 1000} kB", flush=True)
    if not names:
        draw_board(ROOT / "docs" / "board.png")


if __name__ == "__main__":
    main(sys.argv[1:])
