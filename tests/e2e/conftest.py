import json
import os
import shlex
import shutil
import ssl
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import check
import pytest
from playwright.sync_api import sync_playwright
from stand_ins.open_cloud import KEY, OpenCloud

REPOSITORY = Path(__file__).parents[2]
BINARY = str(Path(os.environ.get("MOHS", REPOSITORY / "build/release/mohs")).resolve())
IS_SANITIZED = Path(BINARY).parent.name in ("sanitize", "threads")


def environment(**extra):
    return {name: value for name, value in os.environ.items() if name not in (*check.HIDDEN, "NO_COLOR")} | extra


@dataclass
class Project:
    root: Path

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("$HEAD", check.HEAD), encoding="utf-8")
        return path

    def run(self, *args, code=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
        done = subprocess.run(
            [BINARY, *args], cwd=self.root, env=environment(**env or {}), encoding="utf-8", timeout=120, **options
        )
        assert done.returncode in ((0, 1) if code is None else (code,)), f"{done.stdout}\n{done.stderr}"
        return done

    def git(self, *args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *args], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        for args in (["init", "--initial-branch=main"], ["add", "--all"], ["commit", "--message=change"]):
            self.git(*args)

    def events(self, *args, **options):
        return [json.loads(line) for line in self.run(*args, "--json", **options).stdout.split("\n")[:-1]]

    def verdicts(self, *args, **options):
        events = self.events(*args, **options)
        return {event["name"]: event for event in events if event["kind"] in check.KINDS.values()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(browser):
    """A page on which any script error, dialog or request for another file fails the test."""
    opened, problems = browser.new_page(), []
    opened.on("pageerror", lambda error: problems.append(error))
    opened.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    opened.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
    yield opened
    opened.close()
    assert problems == []


def compile_suites(project):
    done = subprocess.run(["node_modules/.bin/rbxtsc"], cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def compiled_example(tmp_path_factory):
    """examples/typescript, installed and compiled outside the checkout."""
    top = tmp_path_factory.mktemp("typescript")
    for folder in ("examples/typescript", "packages/types"):
        shutil.copytree(
            REPOSITORY / folder, top / folder, ignore=shutil.ignore_patterns("node_modules", "out", "include")
        )
    example = Project(top / "examples/typescript")
    subprocess.run(["npm", "ci", "--silent", "--prefer-offline", "--no-audit"], cwd=example.root, check=True)
    compile_suites(example)
    return example.root


def copy_typescript(root, folder):
    """A copy whose packages are hard links, since they are many."""
    shutil.copytree(root, folder / "copy", ignore=shutil.ignore_patterns("node_modules"))
    shutil.copytree(root / "node_modules", folder / "copy/node_modules", symlinks=True, copy_function=os.link)
    return Project(folder / "copy")


@pytest.fixture
def typescript(compiled_example, tmp_path):
    return copy_typescript(compiled_example, tmp_path)


@pytest.fixture
def cloud(tmp_path_factory):
    """The stand-in for Open Cloud. `cloud.env` points Mohs at it, with a clock as fast as the stand-in's."""
    server = OpenCloud(tmp_path_factory.mktemp("cloud"), speed=25)
    server.env = {
        "MOHS_CLOUD_URL": f"http://127.0.0.1:{server.server_port}",
        "ROBLOX_API_KEY": KEY,
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "FAKETIME": f"+0 x{server.speed}",
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def tls_cloud(tmp_path_factory):
    """The stand-in behind HTTPS, with a `certificate` (DER) that nothing trusts."""
    pem = tmp_path_factory.mktemp("tls") / "server.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1,DNS:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with OpenCloud(pem.parent, speed=25) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url, server.certificate = f"https://127.0.0.1:{server.server_port}", pem.with_suffix(".der")
        subprocess.run(["openssl", "x509", "-in", pem, "-outform", "der", "-out", server.certificate], check=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def install_stand_in(project, kind):
    """Writes an executable that acts as `studio`, `gargantuan` or `gargantuan-old`."""
    program = shlex.join([sys.executable, str(Path(__file__).parent / "stand_ins/programs.py"), kind])
    project.write(f"bin/{kind}", f'#!/bin/sh\nexec {program} "$@"\n').chmod(0o755)
