"""The application's icon in the formats of Windows and macOS, drawn from its SVG."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader

_ICO_SIZES = (16, 24, 32, 48, 64, 256)
_ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def ico(svg: Path) -> bytes:
    """A directory, then a PNG for each size. Qt's own writer holds only one."""
    images = [_png(svg, size) for size in _ICO_SIZES]
    directory, offset = struct.pack("<3H", 0, 1, len(images)), 6 + 16 * len(images)
    for size, image in zip(_ICO_SIZES, images, strict=True):
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return directory + b"".join(images)


def icns(svg: Path) -> bytes:
    return _chunk(b"icns", b"".join(_chunk(kind, _png(svg, size)) for kind, size in _ICNS_SIZES.items()))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + struct.pack(">I", 8 + len(content)) + content


def _png(svg: Path, size: int) -> bytes:
    reader, out = QImageReader(str(svg)), QBuffer()
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(out, "PNG"):
        raise OSError(f"Cannot draw {svg}: {reader.errorString()}")
    return bytes(out.data().data())
