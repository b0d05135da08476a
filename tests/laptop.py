"""`wakagi` on a pretend laptop, whose networks are loopback addresses and whose browser is a file."""

import json
import os
import sys
import webbrowser
from pathlib import Path

from wakagi import networks

# Without -P, this folder would stand before the standard library.
COMMAND = (sys.executable, "-P", __file__)
WIFI, CABLE, DOCKER = ["Wi-Fi", "127.0.0.2"], ["Ethernet", "127.0.0.3"], ["docker0", "127.0.0.4", True]


def connect(folder, *found):
    (folder / "next.json").write_text(json.dumps(found))
    (folder / "next.json").replace(folder / "networks.json")


def opened(folder):
    file = folder / "browser.txt"
    return file.read_text().split() if file.exists() else []


def _browse(url):
    with Path("browser.txt").open("a") as file:
        print(url, file=file)


if __name__ == "__main__":
    os.environ["XDG_CACHE_HOME"] = str(Path.cwd())
    networks.networks = lambda: [
        networks.Network(*row) for row in json.loads(Path("networks.json").read_text())
    ]
    webbrowser.open = _browse

    from wakagi.cli import main

    main()
