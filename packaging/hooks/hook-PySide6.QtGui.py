"""Takes only the Qt plugins that GaussLab uses. Each of the others would bring libraries of its own."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

USED = {
    *("qxcb", "qwayland", "qwindows", "qcocoa", "qoffscreen"),  # screens, and none
    *("xdg-shell", "adwaita", "bradient"),  # Wayland's windows and their frames
    *("qsvg", "qsvgicon"),  # icons, also the style sheet's
    "qxdgdesktopportal",  # the desktop's file dialogs and colour scheme
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # dead keys and input methods
}

hiddenimports, found, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in found if Path(source).stem.removeprefix("lib") in USED]
