from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "docs" / "example.ipynb"

NO_PORT = """
import psutil
def listening():
    return {link.laddr for link in psutil.Process().net_connections() if link.status == "LISTEN"}
before = listening()
second = explore(study.network)
frame = second.__panel__()
display(frame)
frame[0].shown = True
assert frame[1].title == "netloupe", "the page follows once the browser has shown the cell"
assert listening() == before
second.stop()
dashboard.stop()
"""


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(NO_PORT))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output["data"].get("text/html", "") for output in outputs if "data" in output]
    assert sum("<img alt=" in html for html in shown) == 2, "the verdict's picture, and the figure"
    assert sum("<summary>BibTeX" in html for html in shown) == 1
    assert (tmp_path / "collapse.pdf").read_bytes().startswith(b"%PDF")
    assert sum('"Arrival"' in html for html in shown) == 2
    assert len(nbformat.writes(notebook)) < 30e6, "two dashboards, each with one copy of the scripts"
    verdict = next(output["text"] for output in outputs if output.get("name") == "stdout").strip()
    assert notebook.cells[-2].outputs[0]["data"]["text/plain"] == repr(verdict), "the project gives it again"
