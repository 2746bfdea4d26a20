"""A stand-in for Open Cloud on loopback. It enforces the documented shapes, limits and quotas, and runs each script.

Its clock runs `speed` times faster than the real one, and so must the client's.
"""

import json
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from urllib.parse import parse_qs, urlsplit

from stand_ins.programs import run_engine

KEY = "key+of/the-stand-in=0123456789"
PLACE = "universes/11/places/22"
PER_MINUTE = {"create": 5, "get": 45, "logs": 45, "upload": 30}
BOOT_SECONDS = 5
LOG_BYTES = 450_000


class Refusal(Exception):
    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


@dataclass
class Task:
    path: str
    script: str
    version: int
    created_at: float
    log: list = field(default_factory=list)
    reply: dict = field(default_factory=lambda: {"state": "PROCESSING"})


def end_of(log):
    """The messages that Roblox keeps, which are the newest."""
    sizes = accumulate(len(message.encode()) for message in reversed(log))
    return log[len(log) - sum(size <= LOG_BYTES for size in sizes) :]


class OpenCloud(ThreadingHTTPServer):
    def __init__(self, folder, speed):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.speed = folder, speed
        self.places, self.tasks = [None], []
        self.calls = defaultdict(list)
        self.throttled = 0
        # For each kind of call, what goes wrong with the next few: a status, "cut", "lost" or None.
        self.faults = defaultdict(list)
        self.can_boot = True
        # Real seconds, for a script that never ends.
        self.patience = 60
        self.log_page = 10_000

    def now(self):
        return time.monotonic() * self.speed

    def upload(self, request, body):
        is_binary = body.startswith(b"<roblox!")
        if request.headers["Content-Type"] != ("application/octet-stream" if is_binary else "application/xml"):
            raise Refusal(400, "INVALID_ARGUMENT", "wrong content type")
        if not is_binary and not body.endswith(b"</roblox>"):
            raise Refusal(400, "INVALID_ARGUMENT", "bad place file")
        self.places.append(self.folder / f"place{len(self.places)}")
        self.places[-1].write_bytes(body)
        return {"versionNumber": len(self.places)}

    def create(self, _request, body, version):
        asked = json.loads(body)
        version = int(version or len(self.places))
        if len(asked["script"].encode()) > 4 << 20 or not 1 <= int(asked["timeout"].removesuffix("s")) <= 300:
            raise Refusal(400, "INVALID_ARGUMENT", "past a limit")
        if version > len(self.places):
            raise Refusal(404, "NOT_FOUND", "no such version")
        if sum(task.reply["state"] == "PROCESSING" for task in self.tasks) >= 10:
            raise Refusal(429, "RESOURCE_EXHAUSTED", "too many tasks")
        path = f"{PLACE}/versions/{version}/luau-execution-sessions/s/tasks/t{len(self.tasks)}"
        self.tasks.append(Task(path, asked["script"], version, self.now()))
        if self.can_boot:
            threading.Thread(target=self.execute, args=[self.tasks[-1]], daemon=True).start()
        return {"path": path, "state": "QUEUED"}

    def execute(self, task):
        time.sleep(BOOT_SECONDS / self.speed)
        script = self.folder / (task.path.rpartition("/")[2] + ".luau")
        script.write_text(task.script, encoding="utf-8")
        log, outcome = run_engine("cloud", script, self.places[task.version - 1], self.patience, task.version)
        task.log = end_of(log)
        if outcome and "result" in outcome and len(json.dumps(outcome)) <= 4_000_000:
            task.reply = {"state": "COMPLETE", "output": {"results": [outcome["result"]]}}
            return
        code = "SCRIPT_ERROR" if "error" in (outcome or {}) else "OUTPUT_SIZE_LIMIT_EXCEEDED"
        error = {"code": code if outcome else "DEADLINE_EXCEEDED", "message": (outcome or {}).get("error", "limit")}
        task.reply = {"state": "FAILED", "error": error}

    def get(self, _request, _body, number):
        return {"path": self.tasks[int(number)].path} | self.tasks[int(number)].reply

    def logs(self, request, _body, number):
        log = self.tasks[int(number)].log
        start = int(parse_qs(urlsplit(request.path).query).get("pageToken", ["a+/=0"])[0].removeprefix("a+/="))
        token = f"a+/={start + self.log_page}" if start + self.log_page < len(log) else ""
        return {
            "luauExecutionSessionTaskLogs": [{"messages": log[start : start + self.log_page]}],
            "nextPageToken": token,
        }


TASK = rf"GET /cloud/v2/{PLACE}/versions/\d+/luau-execution-sessions/s/tasks/t(\d+)"
ROUTES = {
    "upload": r"POST /universes/v1/11/places/22/versions\?versionType=Saved",
    "create": rf"POST /cloud/v2/{PLACE}(?:/versions/(\d+))?/luau-execution-session-tasks",
    "get": TASK,
    "logs": TASK + r"/logs(?:\?pageToken=[\w%]+)?",
}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        cloud, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        found = [(kind, re.fullmatch(route, f"{self.command} {self.path}")) for kind, route in ROUTES.items()]
        kind, match = next((pair for pair in found if pair[1]), (None, None))
        if self.headers["x-api-key"] != KEY:
            return self.reply(401, json.dumps({"errors": [{"code": 0, "message": f"Bad {self.headers['x-api-key']}"}]}))
        if not match:
            return self.reply(404, json.dumps({"code": "NOT_FOUND", "message": "no such place"}))
        fault = cloud.faults[kind].pop(0) if cloud.faults[kind] else None
        if isinstance(fault, int):
            return self.reply(fault, "<html>Not now</html>", {"retry-after": 5})

        now = cloud.now()
        recent = [moment for moment in cloud.calls[kind] if moment > now - 60]
        left = PER_MINUTE[kind] - len(recent) - 1
        reset = int(min(recent, default=now) + 61 - now)
        headers = {"x-ratelimit-remaining": max(left, 0), "x-ratelimit-reset": f"{reset}, 0"}
        try:
            if left < 0:
                raise Refusal(429, "RESOURCE_EXHAUSTED", "quota")
            cloud.calls[kind].append(now)
            text = json.dumps(getattr(cloud, kind)(self, body, *match.groups()))
        except Refusal as refusal:
            cloud.throttled += refusal.status == 429
            return self.reply(refusal.status, json.dumps(refusal.body), headers | {"retry-after": 5})
        if fault != "lost":
            self.reply(200, text[:-3] if fault == "cut" else text, headers)

    do_POST = do_GET

    def reply(self, status, text, headers=None):
        self.send_response(status)
        for name, value in ((headers or {}) | {"Content-Length": len(text.encode())}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())
