# SPDX-License-Identifier: GPL-2.0-only
import shutil
import subprocess

from lib.command import REPOSITORY


def configure(folder, *options):
    command = ["cmake", "-S", REPOSITORY, "-B", folder, *options]
    return subprocess.run(command, capture_output=True, text=True)


def upstream_value(folder, variant, name):
    script = folder / "show.cmake"
    script.write_text(f'include("{folder}/{variant}-options.cmake")\nmessage("${{{name}}}")\n')
    return subprocess.run(["cmake", "-P", script], capture_output=True, text=True).stderr.strip()


def test_options_pass_through_and_override_our_defaults(tmp_path):
    flags = '-DX="a b";${y}'
    first = ["-DPLUGIN_SPIDER=DYNAMIC", f"-DCMAKE_CXX_FLAGS={flags}", "-DWITH_ASAN:BOOL=ON"]
    assert configure(tmp_path, *first).returncode == 0
    assert configure(tmp_path, "-DCMAKE_BUILD_TYPE=RelWithDebInfo").returncode == 0

    assert upstream_value(tmp_path, "release", "PLUGIN_SPIDER") == "DYNAMIC"
    assert upstream_value(tmp_path, "release", "PLUGIN_ROCKSDB") == "NO"
    assert upstream_value(tmp_path, "release", "CMAKE_CXX_FLAGS") == flags
    assert upstream_value(tmp_path, "release", "WITH_ASAN") == "ON"
    assert upstream_value(tmp_path, "stock", "CMAKE_BUILD_TYPE") == "RelWithDebInfo"
    assert upstream_value(tmp_path, "debug", "CMAKE_BUILD_TYPE") == "Debug"


def test_a_missing_tool_is_named_with_its_package(tmp_path):
    make = f"-DCMAKE_MAKE_PROGRAM={shutil.which('make')}"
    nothing_found = [
        f"-DCMAKE_FIND_ROOT_PATH={tmp_path}",
        "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY",
    ]
    result = configure(tmp_path, make, *nothing_found)
    assert result.returncode != 0
    assert "package: python3" in " ".join(result.stderr.split())
