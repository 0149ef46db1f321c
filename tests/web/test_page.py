"""The viewer's page, held to the native program. `scripts/test-web` builds what this needs, and runs it."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Callable

from browser import Browser, Frame, Site, until
from PIL import Image, ImageChops, ImageStat

Document = dict[str, Any]
ROOT = Path(__file__).resolve().parents[2]
MANNEQUIN, SHARED = ROOT / "assets/mannequin.glb", ROOT.parent / "shared"
SITE, PROGRAM, DETERMINISM = (Path(os.environ[name]) for name in ["SITE", "PROGRAM", "DETERMINISM"])
ENTER, ESCAPE = "\ue007", "\ue00c"
WALK_IN_THE_LIST, TIMELINE_Y = (1000, 129), 686
MORE_TABS, MOTION_TAB, CROWD_SLIDER = (1178, 47), (1185, 200), [(940, 380), (959, 380)]
GRAPH_TAB, PROPOSE_LOCOMOTION, RESTORE_IT = (1029, 47), (995, 124), (185, 14)
KEEP_DEVICES = """
const request = GPUAdapter.prototype.requestDevice;
window.devices = [];
GPUAdapter.prototype.requestDevice = async function (...options) {
  devices.push(await request.apply(this, options));
  return devices.at(-1);
};"""

NOTE_LAYOUTS = """
const create = GPUDevice.prototype.createPipelineLayout;
window.layouts = [];
GPUDevice.prototype.createPipelineLayout = function (description) {
  layouts.push([...description.bindGroupLayouts].every(Boolean));
  return create.call(this, description);
};"""


def sinew(*arguments: object) -> str:
    return subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def orange_pixels(picture: Image.Image) -> int:
    return sum(red > 180 and 70 < green < 170 and blue < 90 for red, green, blue in picture.convert("RGB").getdata())


def read_mannequin() -> tuple[Document, bytes]:
    glb = MANNEQUIN.read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + length]), glb[28 + length :]


def write_glb(path: Path, edit: Callable[[Document], None]) -> None:
    """The mannequin, edited."""
    document, binary = read_mannequin()
    edit(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def rename_nodes(document: Document) -> None:
    for node in document["nodes"]:
        node["name"] = f"other {node['name']}"


def paint(document: Document) -> None:
    document.update(images=[{"uri": "maps/skin.png"}], textures=[{"source": 0}])
    document["materials"][0]["emissiveTexture"] = {"index": 0}


def write_in_pieces(folder: Path) -> list[Path]:
    """The mannequin as a .gltf whose buffer is in a folder, under a name that needs escaping."""
    document, binary = read_mannequin()
    document["buffers"][0]["uri"] = "data/all%20of%20it.bin"
    paths = [folder / "pieces.gltf", folder / "data/All of it.bin"]
    paths[1].parent.mkdir(parents=True)
    paths[0].write_text(json.dumps(document))
    paths[1].write_bytes(binary)
    return paths


class Page(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site, self.browser = Site(SITE), Browser(self.folder)
        self.addCleanup(self.browser.driver.quit)

    def start(self, before: str = "") -> None:
        self.browser.visit(self.site.url, before)
        self.browser.frame_with(lambda frame: frame["time"] > 0)
        self.browser.press(" ")

    def opened(self, stem: str) -> Frame:
        return self.browser.frame_with(lambda _: self.browser.driver.title.startswith(f"{stem}:"))

    def scrub(self, x: int) -> Frame:
        self.browser.drag((x - 90, TIMELINE_Y), (x, TIMELINE_Y))
        return self.browser.frame()

    def assert_posed_as_natively(self, frame: Frame, *arguments: object) -> None:
        self.assertGreater(frame["time"], 0)
        nodes = json.loads(sinew("pose", *arguments, "--clip", frame["clip"], "--time", frame["time"]))["nodes"]
        size = max(abs(number) for node in nodes for number in node["world"])
        worst = max(abs(own - native) for node in nodes for own, native in zip(frame["nodes"][node["node"]], node["world"]))
        self.assertLess(worst, 1e-4 * size, arguments)

    def test_it_is_small_opens_on_the_mannequin_and_scrubs(self) -> None:
        self.assertLess(sum(file.stat().st_size for file in SITE.iterdir()), 5_000_000)
        self.start("window.shares = []; setInterval(() => shares.push(document.querySelector('progress')?.position), 1)")
        self.assertTrue(any(share and share > 0 for share in self.browser.run("return shares")))
        self.browser.click(*WALK_IN_THE_LIST)
        self.browser.frame_with(lambda frame: frame["clip"] == 1)
        early, early_picture = self.scrub(300), self.browser.screenshot()
        late, late_picture = self.scrub(900), self.browser.screenshot()
        self.assertEqual((late["clip"], late["instructions"]), (1, "simd128"))
        self.assertAlmostEqual(late["time"] - early["time"], 0.5, delta=0.05)
        self.assert_posed_as_natively(early)
        self.assert_posed_as_natively(late)
        self.assertGreater(orange_pixels(late_picture), 1000)
        self.assertGreater(sum(ImageStat.Stat(ImageChops.difference(early_picture, late_picture)).mean), 2)
        self.browser.press("p", control=True)
        self.assertGreater(orange_pixels(Image.open(self.browser.download("mannequin.png"))), 1000)
        self.assertEqual(self.browser.errors(), [])

    def test_files_open_with_their_other_files_and_go_nowhere(self) -> None:
        self.start()
        requests = len(self.site.requests)
        model, buffer = write_in_pieces(self.folder / "hero")
        self.browser.choose(model)
        notice = self.browser.frame_with(lambda frame: frame["notice"])["notice"]
        self.assertRegex(notice, "all of it.bin.*drop or choose it too")
        self.browser.choose(buffer)
        self.opened("pieces")

        (junk := self.folder / "<b>junk.zip").write_bytes(b"PK\x03\x04")
        self.browser.drop(junk)
        self.assertIn("ZIP archive", self.browser.frame_with(lambda frame: frame["notice"])["notice"])
        model.rename(model.with_name("whole.gltf"))
        self.browser.drop(model.parent)
        self.opened("whole")
        self.browser.drop(ROOT / "assets/mannequin.graph.json")
        self.browser.frame_with(lambda _: "idle" in self.browser.driver.title)
        self.assertEqual(self.site.requests[requests:], [])
        self.assertEqual(self.browser.run("return [...(await import('./host.js')).given.keys()]"), ["hero/whole.gltf", "mannequin.graph.json"])

    def test_a_file_that_was_not_taken_never_replaces_the_character(self) -> None:
        hero, broken, stranger = (self.folder / folder / "model.glb" for folder in "abc")
        for path in [hero, broken, stranger]:
            path.parent.mkdir()
        sinew("convert", "--keep", "Walk", "-o", hero)
        broken.write_bytes(hero.read_bytes()[:2000])
        write_glb(stranger, rename_nodes)
        for name in ["Wave", "Jump"]:
            sinew("convert", "--clips-only", "--keep", name, "-o", self.folder / f"{name}.sinew")
        self.start()
        self.browser.drop(hero)
        self.opened("model")
        self.browser.drop(broken, self.folder / "Jump.sinew")
        self.browser.frame_with(lambda frame: "truncated" in (frame["notice"] or ""))
        self.browser.drop(self.folder / "Wave.sinew")
        self.browser.frame_with(lambda frame: frame["clip"] == 1 and "Wave" in self.browser.driver.title)

        self.browser.drop(stranger)
        self.browser.frame_with(lambda frame: frame["is_asking"])
        self.browser.press(ESCAPE)
        self.browser.drop(self.folder / "Jump.sinew")
        self.browser.frame_with(lambda frame: frame["clip"] == 2 and "Jump" in self.browser.driver.title)
        self.browser.drop(hero)
        self.assertFalse(self.browser.frame_with(lambda frame: frame["notice"] == "Reloaded")["is_asking"])

    def test_a_texture_a_bone_map_and_a_graph_can_come_later(self) -> None:
        write_glb(hero := self.folder / "hero.glb", paint)
        Image.new("RGB", (2, 2), "white").save(texture := self.folder / "skin.png")
        self.start()
        self.browser.drop(hero)
        self.assertIn("missing-texture", self.opened("hero")["problems"])
        self.browser.drop(texture)
        self.browser.frame_with(lambda frame: "missing-texture" not in frame["problems"])

        (bones := self.folder / "hero.bones.json").write_text(json.dumps({"sinew_bones": 1, "bones": {"head": "neck"}}))
        (stray := self.folder / "package.json").write_text("{}")
        for path, notice in [(stray, "neither a graph"), (bones, "Reloaded")]:
            self.browser.drop(path)
            self.assertEqual(self.browser.frame_with(lambda frame: notice in (frame["notice"] or ""))["clip"], 0)

        (graph := self.folder / "moves.json").write_text(text := (ROOT / "assets/mannequin.graph.json").read_text())
        self.browser.drop(graph)
        self.browser.frame_with(lambda frame: frame["graph_seconds"] is not None)
        if "paused" in self.browser.driver.title:
            self.browser.press(" ")
        played = self.browser.frame_with(lambda frame: frame["graph_seconds"] > 0.5)["graph_seconds"]
        self.browser.press(" ")
        for version, notice in [(text.replace("WalkTravel", "Wlak"), "Wlak"), (text, "Reloaded")]:
            graph.write_text(version)
            self.browser.drop(graph)
            self.assertGreaterEqual(self.browser.frame_with(lambda frame: notice in (frame["notice"] or ""))["graph_seconds"], played)

    def test_a_document_is_made_restored_saved_and_opened_again(self) -> None:
        (folder := self.folder / "art").mkdir()
        hero = Path(shutil.copy(MANNEQUIN, folder / "hero.glb"))
        self.start()
        self.browser.drop(hero)
        self.opened("hero")
        self.browser.click(*GRAPH_TAB)
        self.browser.click(*PROPOSE_LOCOMOTION)
        self.browser.frame_with(lambda frame: frame["graph_seconds"] is not None)

        self.start()
        self.browser.drop(hero)
        self.opened("hero")
        self.browser.click(*RESTORE_IT)
        self.browser.frame_with(lambda frame: "Restored" in (frame["notice"] or ""))
        self.browser.press("s", control=True)
        self.browser.press(ENTER)
        document = Path(shutil.move(self.browser.download("hero.graph.json"), folder))
        self.assertIn("gaits", document.read_text())
        self.assertIn("hero.sinew", sinew("convert", document))

        self.start()
        self.browser.drop(folder / "hero.glb", document)
        self.browser.frame_with(lambda frame: frame["graph_seconds"] is not None and self.browser.driver.title.startswith("hero:"))
        self.assertEqual(self.browser.errors(), [])

    def test_the_browser_keeps_its_own_keys(self) -> None:
        self.start()
        swallowed = self.browser.run("""
            const keys = [["F5", "F5"], ["Tab", "Tab"], ["l", "KeyL", true], ["z", "KeyZ", true], [" ", "Space"]];
            const press = ([key, code, ctrlKey]) => new KeyboardEvent("keydown", { key, code, ctrlKey, bubbles: true, cancelable: true });
            return keys.filter((key) => !document.querySelector("canvas").dispatchEvent(press(key))).map(([key]) => key);""")
        self.assertEqual(swallowed, ["z", " "])

    def test_a_script_that_does_not_come_is_reported(self) -> None:
        for name in ["sinew.js", "files.js", "page.js", "sinew_bg.wasm.gzip"]:
            shutil.copytree(SITE, site := self.folder / name, ignore=shutil.ignore_patterns(name))
            self.browser.visit(Site(site).url)
            until(lambda: "could not be downloaded" in self.browser.message())

    def test_a_crowd_is_simplified_and_drawn_and_no_layout_has_a_hole(self) -> None:
        self.start(NOTE_LAYOUTS)
        self.browser.click(*MORE_TABS)
        self.browser.click(*MOTION_TAB)
        self.browser.drag(*CROWD_SLIDER)
        self.assertGreater(self.browser.frame()["characters"], 4)
        beside_the_middle = self.browser.screenshot().crop((0, 30, 380, 640))
        self.assertGreater(orange_pixels(beside_the_middle), 100)
        self.assertEqual(set(self.browser.run("return layouts")), {True})
        self.assertEqual(self.browser.errors(), [])

    def test_clips_are_added_and_exported(self) -> None:
        sinew("convert", "--clips-only", "--mirror", "--keep", "Wave", "-o", clips := self.folder / "clips.sinew")
        self.start()
        self.browser.drop(clips)
        self.browser.frame_with(lambda frame: frame["notice"])
        frame = self.scrub(500)
        self.assert_posed_as_natively(frame, "--animations", clips)
        self.browser.press("e", control=True)
        self.browser.press(ENTER)
        self.assert_posed_as_natively(frame, self.browser.download("mannequin-edited.glb"))

    @unittest.skipUnless(SHARED.is_dir(), "there are no reference files beside the checkout")
    def test_each_decoder_poses_checks_and_retargets_as_natively(self) -> None:
        self.start()
        for pattern in ["models/extended/khr-cesium-man-draco/*.gltf", "models/extended/khr-meshopt-cube/*.gl*", "formats/fbx-quaternius-robot/*.fbx"]:
            file = min(SHARED.glob(pattern))
            self.browser.drop(file, *(other for other in file.parent.iterdir() if other.suffix in [".bin", ".png", ".jpg"]))
            self.opened(file.stem)
            frame = self.scrub(400)
            self.assert_posed_as_natively(frame, file)
            problems = json.loads(sinew("check", "--json", file))["files"][0]["problems"]
            self.assertLessEqual(set(frame["problems"]), {problem["kind"] for problem in problems})
        self.assertIn("weight-sum", frame["problems"])
        self.browser.drop(motion := SHARED / "formats/bvh-cmu/131_01.bvh")
        self.browser.frame_with(lambda frame: frame["notice"])
        self.assert_posed_as_natively(self.scrub(700), file, "--animations", motion)
        self.assertEqual(self.browser.errors(), [])

    def test_it_survives_a_lost_device(self) -> None:
        self.start(KEEP_DEVICES)
        self.browser.click(*WALK_IN_THE_LIST)
        self.browser.frame_with(lambda frame: frame["clip"] == 1)
        before = self.browser.screenshot()
        self.browser.run("devices[0].destroy(); await devices[0].lost")
        until(lambda: self.browser.frame() and self.browser.run("return devices.length") == 2)
        self.browser.frame()
        self.assertLess(sum(ImageStat.Stat(ImageChops.difference(before, self.browser.screenshot())).mean), 0.2)

    def test_a_browser_without_webgpu_is_told_so_before_the_download(self) -> None:
        for lack in ["delete Navigator.prototype.gpu", "GPU.prototype.requestAdapter = async () => null"]:
            self.browser.visit(self.site.url, lack)
            until(lambda: "no WebGPU" in self.browser.message())
        self.assertNotIn("wasm", " ".join(self.site.requests))

    def test_the_deterministic_hashes_hold(self) -> None:
        (self.folder / "runs.wasm").write_bytes(DETERMINISM.read_bytes())
        self.browser.visit(Site(self.folder).url)
        text = self.browser.run("""
            const { exports } = (await WebAssembly.instantiateStreaming(fetch("runs.wasm"))).instance;
            const start = exports.hashes();
            const bytes = new Uint8Array(exports.memory.buffer, start);
            return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));""")
        self.assertEqual(text.splitlines(), ["simd128", *(ROOT / "tests/determinism/hashes.txt").read_text().splitlines()])
