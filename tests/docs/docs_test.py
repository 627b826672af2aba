"""The manual against the product: its links lead somewhere, its code compiles, and its guides can be followed.

The pages about other hosts, such as the web and Blender, have their own languages run by the tests of those hosts.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ.get("LIBPROBE_BUILD", ROOT / "build"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

FOLLOWED_GUIDES = ["engine", "lightmaps", "day-and-night", "large-worlds", "build-machine", "looks-wrong"]
PAGES_OF_SETTINGS = ["settings", "bricks", "band2", "size-budget", "light-groups", "reflections", "troubleshooting"]

# What the examples take for granted of the game around them.
GAME = """
#include <epoxy/gl.h>
#include <chrono>
#include <string>
using namespace libprobe;
using runtime::GpuRow;
void log(const std::string&), report(const char*), upload_all(std::span<const runtime::GpuRow>);
bool user_cancelled();
extern Vec3 position, normal, direction, to_eye, player, player_position;
extern Rgb base_color;
extern float metallic, roughness;
extern struct Character { Vec3 position; } character;
extern const runtime::ProbeSet probes, baked, shipped;
extern runtime::ProbeStream stream;
extern runtime::GpuMirror mirror;
extern bake::Scene scene;
extern bake::Settings settings;
extern decltype(bake::Instance::transform) transform;
extern Box room;
extern GLuint buffer, buffer_texture, atlas_texture;
extern std::size_t capacity;
"""
SHADER_INPUTS = """
uniform vec3 position, normal, to_eye, albedo, base_color, volume_min, volume_max, counts;
uniform float metallic, roughness, scale;
uniform sampler3D red;
vec3 radiance;
"""


def blocks(page: Path, *languages: str) -> list[str]:
    return [code for language, code in FENCE.findall(page.read_text()) if language in languages]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copy(HERE / "level.gltf", self.folder / "level.glb")

    def succeed(self, *command: str | Path, text: str = "") -> str:
        paths = {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "LD_LIBRARY_PATH": str(BUILD / "lib")}
        done = subprocess.run(command, input=text, cwd=self.folder, env=os.environ | paths, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", page.read_text())):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_commands_have_their_flags(self) -> None:
        helps = {name: self.succeed(f"probe-{name}", "--help") for name in ("bake", "export", "query", "view")}
        for page in PAGES:
            for name, flags in re.findall(r"probe-(bake|export|query|view) ([^#|\n]*)", "".join(blocks(page, "sh"))):
                for flag in re.findall(r"(?<= )--[a-z-]+", f" {flags}"):
                    with self.subTest(page=page.name, flag=flag):
                        self.assertRegex(helps[name], rf"{flag}(?![a-z-])")

    def test_c_and_cpp_compile(self) -> None:
        # The one block of the file format is a formula, which the tests of the 32-bit probe hold.
        examples = [(page, code) for page in PAGES if page.stem != "file-format" for code in blocks(page, "c", "cpp")]
        include = re.compile(r"^#include .*\n", re.MULTILINE)
        headers = {line for _, code in examples for line in include.findall(code)} | {"#include <libprobe/probe.h>\n"}
        functions = [f'#line 1 "{page.name}"\nvoid example_{index}() {{\n{include.sub("", code)}}}\n'
                     for index, (page, code) in enumerate(examples)]
        folders = [f"-I{ROOT / part / 'include'}" for part in ("libprobe", "runtime", "bake")]
        compiler = [os.environ.get("CXX", "c++"), *shlex.split(os.environ.get("CXXFLAGS", ""))]
        self.succeed(*compiler, "-std=c++20", "-fsyntax-only", *folders, "-xc++", "-",
                     text="".join([*sorted(headers), GAME, *functions]))

    def test_glsl_compiles(self) -> None:
        library = "".join((ROOT / f"runtime/shaders/libprobe{part}.glsl").read_text() for part in ("", "_reflections"))
        for page in PAGES:
            for code in blocks(page, "glsl"):
                before, body = (code, "") if "#define" in code else ("", code)
                shader = f"#version 430\n{before}{library}{SHADER_INPUTS}void main() {{\n{body}}}\n"
                with self.subTest(page=page.name):
                    self.succeed("glslangValidator", "--stdin", "-S", "frag", text=shader)

    def test_the_binding_of_the_c_api_runs(self) -> None:
        self.succeed("probe-bake", "level.glb", "--preview", "-o", "level.probes")
        (binding,) = blocks(ROOT / "docs/c-api.md", "python")
        self.assertRegex(self.succeed(sys.executable, "-c", binding), r"^\[0\.0*[1-9]")

    def test_settings_are_accepted(self) -> None:
        for sky in ("sky.hdr", "stars.hdr"):
            (self.folder / sky).write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"\x80" * 8)
        for name in PAGES_OF_SETTINGS:
            for code in blocks(ROOT / f"docs/{name}.md", "json", "jsonc"):
                several = all(line.startswith("{") for line in code.splitlines())
                for settings in code.splitlines() if several else [code if code[0] == "{" else f"{{{code}}}"]:
                    (self.folder / "settings.json").write_text(settings)
                    with self.subTest(page=name, settings=settings):
                        self.succeed("probe-bake", "level.glb", "-c", "settings.json", "--dry-run")

    def test_guides_can_be_followed(self) -> None:
        # A window would wait for its user.
        windowless = 'probe-view() { [[ $* == *--screenshot* ]] || set -- "$@" --size 64x36 --screenshot window.png\n'
        windowless += 'command probe-view "$@"; }\n'
        for name in FOLLOWED_GUIDES:
            with self.subTest(guide=name):
                for language, code in FENCE.findall((ROOT / f"docs/guides/{name}.md").read_text()):
                    if language == "jsonc":
                        (self.folder / code.split()[1]).write_text(code)  # Its first line is a comment that names it.
                    elif language == "sh":
                        self.succeed("bash", "-e", "-c", windowless + code)


if __name__ == "__main__":
    unittest.main()
