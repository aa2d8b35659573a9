import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from tools.execution import Runs


def test_stored_outputs_are_replaced_and_a_failing_cell_raises(tmp_path):
    stale = [nbformat.v4.new_output("stream", text="stale")]
    for name, code in (("good", "print(6 * 7)"), ("bad", "1 / 0")):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code, outputs=stale)])
        nbformat.write(notebook, tmp_path / name)
    runs = Runs()
    runs.start([tmp_path / "good", tmp_path / "bad"], timeout=60)
    assert [output.text for output in runs.result(tmp_path / "good").cells[0].outputs] == ["42\n"]
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        runs.result(tmp_path / "bad")
