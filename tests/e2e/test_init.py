import subprocess


def test_a_new_project_runs_and_has_types(project):
    project.write("src/game.luau", "return 1")
    project.run("init")
    assert list(project.verdicts()) == ["adds"]

    def analyze(file):
        done = subprocess.run(["luau-analyze", "--mode=strict", file], cwd=project.root, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert analyze("src/example.spec.luau") == ""
    project.write("src/wrong.luau", 'local T = require("@mohs")\nT.expect("a").never.toHaveLength("one")')
    assert "wrong.luau(2" in analyze("src/wrong.luau")


def test_it_overwrites_nothing(project):
    own = {"lest.toml": "# mine", ".luaurc": "{} // mine", "a.spec.luau": "-- mine"}
    for name, text in own.items():
        project.write(name, text)
    assert '"mohs": "./.mohs/api"' in project.run("init", "--yes").stdout
    assert {file.name: file.read_text() for file in project.root.iterdir() if file.is_file()} == own


def test_a_hexagon_project_gets_a_spec_that_runs_natively(project):
    project.write("tessera.config.ts", "")
    project.run("init")
    assert project.verdicts()["adds"]["file"] == "example.local.spec.luau"
