"""Not a test, and not collected: `pytest -s tests/e2e/measure_packing.py` prints what packing saves."""

from test_backends import PLACE
from test_cloud import write_files


def test_print_simulated_seconds(project, cloud):
    project.write("mohs.toml", PLACE)
    write_files(project, 100)
    for isolation in ("modules", "file"):
        cloud.calls.clear()
        summary = project.events("--cloud", "--isolation", isolation, env=cloud.env)[-1]
        assert summary["passed"] == 100
        print(f"\n{isolation}: {summary['durationMs'] / 1000:.0f} s")
