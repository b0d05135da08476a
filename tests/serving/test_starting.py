import asyncio
import mimetypes
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx2
import ifaddr
import psutil
import pytest
from starlette.testclient import TestClient

from tests.laptop import COMMAND, DOCKER, WIFI, connect, opened
from tests.server import Server, eventually
from wakagi.networks import networks
from wakagi.serving.loops import accept_patiently
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app
from wakagi.web.core import urls


def test_a_second_start_opens_the_first_even_on_another_port(tmp_path):
    server = Server(tmp_path, "--open", command=COMMAND)
    try:
        with socket.create_server(("127.0.0.1", server.port)):
            server.launch()
            (first,) = eventually(lambda: opened(tmp_path))
        assert "Wakagi" in httpx2.get(first, trust_env=False, verify=False).text
        subprocess.run(server.command, cwd=tmp_path, check=True, timeout=60, capture_output=True)
        assert opened(tmp_path) == [first, first]
        server.kill()
        server.start()
        assert eventually(lambda: opened(tmp_path)[2:]) == [f"{server.url}/"]
    finally:
        server.stop()


@pytest.mark.skipif(sys.platform != "linux", reason="needs more loopback addresses than one")
def test_starting_for_a_class_opens_its_page_and_a_real_network(tmp_path, own_server):
    connect(tmp_path, WIFI, DOCKER)
    server = own_server("--classroom", "--open", "--root-path", "/trees", command=COMMAND)
    assert eventually(lambda: opened(tmp_path)) == [f"{server.url}/trees/class"]
    address = f"http://127.0.0.2:{server.port}/trees"
    assert f"Students can reach it at {address}\n" in server.log.read_text()
    assert httpx2.get(f"{address}/healthz", trust_env=False, verify=False).status_code == 200


def test_real_networks_come_first(monkeypatch):
    adapters = [
        ("VirtualBox Host-Only Ethernet Adapter", "イーサネット 2", "192.168.99.1"),
        ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "172.20.0.1"),
        ("docker0", "docker0", "172.17.0.1"),
        ("utun3", "utun3", "10.8.0.2"),
        ("Realtek PCIe GbE", "Unplugged", "192.168.1.5"),
        ("Bluetooth Device", "Bluetooth", "169.254.3.4"),
        ("lo", "lo", "127.0.0.1"),
        ("Intel(R) Wi-Fi 6", "Wi-Fi", "172.16.4.20"),
        ("Microsoft Wi-Fi Direct Virtual Adapter", "Hotspot", "192.168.137.1"),
    ]
    found = [ifaddr.Adapter(kind, kind, [ifaddr.IP(address, 24, name)]) for kind, name, address in adapters]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"Unplugged": SimpleNamespace(isup=False)})
    assert [(network.name, network.is_virtual) for network in networks.__wrapped__()] == [
        ("Hotspot", False),
        ("Wi-Fi", False),
        ("イーサネット 2", True),
        ("utun3", True),
        ("vEthernet (WSL)", True),
        ("docker0", True),
    ]


def test_a_failed_accept_is_tried_again_until_the_socket_is_closed():
    outcomes = [OSError("hung up"), OSError("hung up"), "connection"]

    async def accept(listener):
        if isinstance(outcome := outcomes.pop(0), OSError):
            raise outcome
        return outcome

    with socket.socket() as listener:
        assert asyncio.run(accept_patiently(accept, listener)) == "connection"
    outcomes = [OSError("closed"), "connection"]
    with pytest.raises(OSError, match="closed"):
        asyncio.run(accept_patiently(accept, listener))


def test_static_files_keep_their_types_whatever_the_registry_says(new_database):
    files = {file.suffix: file for file in (urls.ASSETS / "static").rglob("*.*")}
    for suffix in files:
        mimetypes.add_type("text/plain", suffix)
    with TestClient(create_app(ServerSettings(database=new_database("sqlite")))) as client:
        replies = [
            client.get(urls.static(file.relative_to(urls.ASSETS / "static").as_posix()))
            for file in files.values()
        ]
    types = {reply.headers["content-type"].partition(";")[0] for reply in replies}
    assert types == {"text/css", "text/javascript", "image/svg+xml", "font/woff2"}
