"""Drives headless Chromium by its DevTools protocol, over a pair of pipes."""

import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

Message = dict[str, Any]

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium() -> str:
    """Its path, or nothing."""
    return shutil.which("chromium") or shutil.which("chromium-browser") or ""


class Browser:
    """One page. `events` holds all that it has told since it was last opened."""

    def __init__(self, profile: Path) -> None:
        commands, to_browser = os.pipe()
        from_browser, replies = os.pipe()

        def connect() -> None:
            # Chromium reads descriptor 3 and writes 4, either of which a pipe may occupy now.
            moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            os.dup2(moved[0], 3)
            os.dup2(moved[1], 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self._process = subprocess.Popen(
            [find_chromium(), *FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=connect,
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        os.close(commands)
        os.close(replies)
        self._out = os.fdopen(to_browser, "wb")
        self._in = os.fdopen(from_browser, "rb", buffering=0)
        self._unread = b""
        self._calls = 0
        self._session: Message = {}
        self.events: list[Message] = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def _receive(self) -> Message:
        while b"\0" not in self._unread:
            more = self._in.read(1 << 20)
            if not more:
                raise RuntimeError("Chromium has ended")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message: Message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: object) -> Message:
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": parameters, **self._session}
        self._out.write(json.dumps(request).encode() + b"\0")
        self._out.flush()
        while (reply := self._receive()).get("id") != self._calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        result: Message = reply["result"]
        return result

    def open(self, page: Path, width: int) -> None:
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False
        )
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.told("Page.loadEventFired"):
            self._receive()

    def told(self, method: str) -> list[Message]:
        return [event["params"] for event in self.events if event["method"] == method]

    def value(self, expression: str) -> object:
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]

    def close(self) -> None:
        # Chromium ends when its commands do.
        self._out.close()
        try:
            self._process.wait(30)
        finally:
            self._process.kill()
            self._in.close()
