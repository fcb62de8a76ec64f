from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "docs" / "example.ipynb"

# The frame's address answers with the dashboard, until it is stopped.
VISIT = """
import urllib.request
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
assert b"netloupe" in direct.open(dashboard.url, timeout=120).read()
dashboard.stop()
"""


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(VISIT))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output["data"].get("text/html", "") for output in outputs if "data" in output]
    assert sum("<table" in html for html in shown) == 3
    assert sum('<iframe src="http://127.0.0.1:' in html for html in shown) == 1
    assert shown[1] == shown[-1], "the reopened project has the same layers"
