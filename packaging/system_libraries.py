"""Installs Debian packages: those that Qt and Python lack or, run as a script, those that are named."""

import ctypes
import os
import shutil
import subprocess
import sys

# Each library that Qt's wheel links to and does not bring, with its Debian package.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing(libraries: dict[str, str]) -> list[str]:
    """The packages of those libraries that do not load. Only Linux needs any."""
    if sys.platform != "linux":
        return []
    return [package for library, package in libraries.items() if not _loads(library)]


def install(packages: list[str]) -> bool:
    """Says what it is about to do, and whether the packages are there now."""
    if not packages:
        return True
    names = " ".join(packages)
    sudo = ["sudo"] if os.geteuid() else []
    if not all(map(shutil.which, [*sudo, "apt-get"])):
        print(f"Please install these system packages (as Debian names them): {names}", file=sys.stderr)
        return False
    print(f"Installing system packages with {' '.join([*sudo, 'apt-get'])}: {names}", file=sys.stderr)
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], stdout=sys.stderr)  # one dead source fails this, yet the rest serve
    command = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    failed = subprocess.run(command, stdout=sys.stderr).returncode
    if failed:
        print(f"That failed. Ask an administrator to run: apt-get install {names}", file=sys.stderr)
    return not failed


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(not install(sys.argv[1:]))
