"""Mohs on a real pseudo-terminal, read through a terminal emulator."""

import fcntl
import os
import pty
import select
import struct
import termios
import time

import conftest
import pyte


class Terminal:
    def __init__(self, project, *args, rows=60, columns=100):
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.pid, self.descriptor = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
            os.chdir(project.root)
            os.execve(conftest.BINARY, [conftest.BINARY, *args], conftest.environment(TERM="xterm"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.pid:
            os.kill(self.pid, 9)
            os.waitpid(self.pid, 0)
        os.close(self.descriptor)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def pump(self, deadline):
        """Reads what is there. False once the program has closed the terminal."""
        assert time.monotonic() < deadline, f"gave up waiting; the screen shows:\n{self.text}"
        try:
            while select.select([self.descriptor], [], [], 0.02)[0]:
                self.stream.feed(os.read(self.descriptor, 65536))
        except OSError:
            return False
        return True

    def wait_for(self, *texts):
        deadline = time.monotonic() + 30
        while self.pump(deadline) and not all(text in self.text for text in texts):
            pass
        assert all(text in self.text for text in texts), self.text

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def exit_code(self):
        deadline = time.monotonic() + 30
        while self.pump(deadline):
            pass
        _, status = os.waitpid(self.pid, 0)
        self.pid = 0
        return os.waitstatus_to_exitcode(status)
