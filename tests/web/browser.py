"""A real Chromium, with WebGPU in software, on a page that is served from this machine."""

import base64
import functools
import http.server
import io
import os
import shutil
import threading
import time
from pathlib import Path
from typing import Any, Callable

from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By

# With fewer of these, the device is lost at the first frame.
WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"]
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run"]
PATIENCE = float(os.environ.get("PATIENCE", 120))
Frame = dict[str, Any]


class Site:
    """Serves a folder, and notes each request."""

    def __init__(self, folder: Path) -> None:
        requests = self.requests = []

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_: object) -> None:
                requests.append(f"{self.command} {self.path}")

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://localhost:{server.server_port}/"


class Browser:
    def __init__(self, downloads: Path) -> None:
        options = webdriver.ChromeOptions()
        for flag in ["--headless=new", *WEBGPU, *OFFLINE, *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(flag)
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.driver.set_script_timeout(PATIENCE)
        self.downloads = downloads
        self.command("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        self.command("Emulation.setDeviceMetricsOverride", width=1280, height=720, deviceScaleFactor=1, mobile=False)

    def command(self, name: str, **parameters: object) -> Any:
        return self.driver.execute_cdp_cmd(name, parameters)

    def visit(self, url: str, before: str = "") -> None:
        """`before` is a script that runs ahead of the page's own."""
        script = self.command("Page.addScriptToEvaluateOnNewDocument", source=before)
        self.driver.get(url)
        self.command("Page.removeScriptToEvaluateOnNewDocument", **script)

    def run(self, body: str, *arguments: object) -> Any:
        """Runs the body of an async function."""
        return self.driver.execute_script(f"return (async () => {{ {body} }})()", *arguments)

    def message(self) -> str:
        return self.driver.find_element(By.ID, "message").text

    def errors(self) -> list[str]:
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def frame(self) -> Frame:
        """Asks for a frame, by moving the pointer."""
        self.run("window.next = (await import('./host.js')).nextFrame().then((frame) => (window.frame = frame)); window.frame = null")

        def drawn() -> Frame:
            assert not self.run("return document.querySelector('.failed')"), self.message()
            self.command("Input.dispatchMouseEvent", type="mouseMoved", x=1100 + time.time_ns() % 50, y=10)
            return self.run("return window.frame")

        return until(drawn)

    def frame_with(self, holds: Callable[[Frame], object]) -> Frame:
        try:
            return until(lambda: (frame := self.frame())["is_idle"] and holds(frame) and frame)
        except AssertionError as error:
            error.add_note(f"{self.driver.title}, saying {self.frame()['notice']}")
            raise

    def press(self, key: str, control: bool = False) -> None:
        actions = webdriver.ActionChains(self.driver)
        if control:
            actions.key_down(webdriver.Keys.CONTROL).send_keys(key).key_up(webdriver.Keys.CONTROL).perform()
        else:
            actions.send_keys(key).perform()
        self.frame()

    def click(self, x: int, y: int) -> None:
        """Within one task, since a slow frame between the press and the release would make it a long press."""
        self.command("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        self.run("""
            const frames = async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame); };
            const mouse = { clientX: arguments[0], clientY: arguments[1], pointerId: 1, pointerType: "mouse", isPrimary: true };
            await frames();
            for (const [type, buttons] of [["pointerdown", 1], ["pointerup", 0]])
              document.querySelector("canvas").dispatchEvent(new PointerEvent(type, { ...mouse, button: 0, buttons }));
            await frames();""", x, y)

    def drag(self, *points: tuple[int, int]) -> None:
        for step in [points[0], "down", *points[1:], "up"]:
            actions = ActionBuilder(self.driver, duration=0)
            pointer = actions.pointer_action
            {"down": pointer.pointer_down, "up": pointer.pointer_up}.get(step, lambda: pointer.move_to_location(*step))()
            actions.perform()
            self.run("for (const _ of [1, 2]) await new Promise(requestAnimationFrame)")
        self.frame()

    def choose(self, *paths: Path) -> None:
        self.driver.find_element(By.TAG_NAME, "input").send_keys("\n".join(map(str, paths)))

    def drop(self, *paths: Path) -> None:
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in ["dragEnter", "dragOver", "drop"]:
            self.command("Input.dispatchDragEvent", type=step, x=600, y=300, data=data)

    def download(self, name: str) -> Path:
        path = self.downloads / name
        until(lambda: self.frame() and path.exists() and path.stat().st_size > 0)
        return path

    def screenshot(self) -> Image.Image:
        png = base64.b64decode(self.command("Page.captureScreenshot")["data"])
        return Image.open(io.BytesIO(png)).convert("RGB")


def until(attempt: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (outcome := attempt()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return outcome
