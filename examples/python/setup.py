"""Puts the program in the wheel: the one that LINDLEY_PROGRAM names, or else one built for this processor.

CMAKE_ARGS holds any further arguments for CMake.
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
# A source distribution carries its own copy of the library.
LIBRARY = HERE / "library" if (HERE / "library").is_dir() else HERE.parent.parent
PROGRAM = "lindley.exe" if os.name == "nt" else "lindley"


def build_program(folder: Path) -> Path:
    if shutil.which("cmake") is None:
        raise SystemExit("building the program needs CMake; or name a ready one in LINDLEY_PROGRAM")
    settings = ["CMAKE_UNITY_BUILD=ON", "CMAKE_UNITY_BUILD_BATCH_SIZE=0", "LINDLEY_BUILD_TESTS=OFF"]
    configure = ["-S", str(LIBRARY), "-B", str(folder), *(f"-D{setting}" for setting in settings)]
    subprocess.check_call(["cmake", *configure, *shlex.split(os.environ.get("CMAKE_ARGS", ""))])
    # Each compiler takes over a gigabyte.
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(min(os.cpu_count() or 1, 4)))
    build = ["--build", str(folder), "--config", "Release", "--target", "lindley-cli", "--parallel", jobs]
    subprocess.check_call(["cmake", *build])
    return next(path for path in (folder / "examples" / "cli").rglob(PROGRAM) if path.is_file())


def copy_program(program: Path, prefix: Path) -> None:
    (prefix / "bin").mkdir(parents=True, exist_ok=True)
    shutil.copy(program, prefix / "bin" / PROGRAM)
    # A launcher comes with its builds for each kind of processor.
    builds = program.parent.parent / "libexec" / "lindley"
    if builds.is_dir():
        shutil.copytree(builds, prefix / "libexec" / "lindley", dirs_exist_ok=True)


class BuildWithProgram(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        ready = os.environ.get("LINDLEY_PROGRAM")
        with tempfile.TemporaryDirectory() as folder:
            program = Path(ready).resolve() if ready else build_program(Path(folder))
            copy_program(program, Path(self.build_lib) / "lindley")


class SourcesWithLibrary(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        copy = Path(base_dir) / "library"
        packages = shutil.ignore_patterns("python", "r", "__pycache__", "*.csv", "*.all", "*.fit")
        for folder in ["benchmarks", "cmake", "docs", "examples", "include"]:
            shutil.copytree(LIBRARY / folder, copy / folder, ignore=packages)
        for file in ["CMakeLists.txt", "LICENSE"]:
            shutil.copy(LIBRARY / file, copy)


setup(
    cmdclass={"build_py": BuildWithProgram, "sdist": SourcesWithLibrary},
    # The wheel suits any Python, but only this system.
    options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
