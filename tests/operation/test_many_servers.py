import shutil
import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx2
import pytest

from tests.api import Api, Room
from tests.server import eventually, free_port

DEPLOY = Path(__file__).parents[2] / "deploy"


def edited(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def in_thread():
    """Runs servers of the standard library until the test ends."""
    with ExitStack() as stack:

        def run(server):
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server

        yield run


class NameServer(socketserver.BaseRequestHandler):
    """Stands in for Docker's: answers every question with its server's `addresses`."""

    def handle(self):
        query, channel = self.request
        records = [
            struct.pack("!HHHIH4s", 0xC00C, 1, 1, 600, 4, socket.inet_aton(address))
            for address in self.server.addresses
        ]
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        channel.sendto(header + query[12:] + b"".join(records), self.client_address)


class Replica(BaseHTTPRequestHandler):
    """Answers with the address that it listens on."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.server_address[0].encode())


@pytest.fixture
def names(in_thread):
    server = in_thread(socketserver.UDPServer(("127.0.0.1", 0), NameServer))
    server.addresses = ["127.0.0.1"]
    return server


@pytest.fixture
def proxy(tmp_path, names):
    """Starts nginx on the configuration that ships, with these changes."""
    if not shutil.which("nginx"):
        pytest.skip("needs nginx")
    started, port = [], free_port()

    def start(changes):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        local = {
            "worker_processes auto;": "daemon off; master_process off; pid pid;",
            "listen 80;": f"listen 127.0.0.1:{port};" + "".join(f"{k}_temp_path {k};" for k in kinds),
            "127.0.0.11 valid=5s": f"127.0.0.1:{names.server_address[1]} valid=1s",
        }
        (tmp_path / "nginx.conf").write_text(edited("nginx.conf", local | changes))
        started.append(subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        assert eventually(is_listening)
        return httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False, verify=False)

    yield start
    for process in started:
        process.terminate()
        process.wait()


def test_the_proxy_passes_over_a_dead_replica_and_finds_a_new_one(proxy, names, in_thread):
    port = in_thread(HTTPServer(("127.0.0.1", 0), Replica)).server_port
    in_thread(HTTPServer(("127.0.0.2", port), Replica))
    with socket.socket() as dead, proxy({"wakagi:8000": f"wakagi:{port}"}) as client:
        dead.bind(("127.0.0.3", port))
        names.addresses = ["127.0.0.3", "127.0.0.1"]
        assert {client.get("/").text for _ in range(10)} == {"127.0.0.1"}
        names.addresses = ["127.0.0.2"]
        assert eventually(lambda: client.get("/").text == "127.0.0.2")


def test_with_https_switched_on_plain_http_only_redirects(proxy, own_server, tmp_path):
    (tmp_path / "tls").mkdir()
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=school -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(certify.split(), cwd=tmp_path / "tls", check=True, capture_output=True)
    server, port = own_server(), free_port()
    (tmp_path / "https.conf").write_text(edited("https.conf", {"listen 443": f"listen 127.0.0.1:{port}"}))
    with proxy({"wakagi:8000": f"127.0.0.1:{server.port}", "# include": "include"}) as client:
        assert client.get("/join?code=1").headers["location"] == "https://127.0.0.1/join?code=1"
        opened = client.post(f"https://127.0.0.1:{port}/tables", data={"text": "a,b\n1,x\n2,y"})
        assert "Secure" in opened.headers["set-cookie"]


def test_servers_start_together_and_share_sessions_rooms_and_live_updates(own_server, database, proxy):
    servers = [own_server(database=database, wait=False) for _ in range(3)]
    # These differ by port, which a name server cannot say.
    upstream = "".join(f"server 127.0.0.1:{server.wait().port};" for server in servers)
    with proxy({"wakagi:8000": "three", "\nhttp {": f"\nhttp {{ upstream three {{ {upstream} }}"}) as client:
        source = Api(client).open(sample="penguins").do("set_cell", row=0, column="body_mass_g", value=9000)
        room = Room(source, sealed_share=0.2)
        student = room.join("1")
        client.post("/resume", data={"key": room.key})
        with (
            client.stream("GET", f"/r/{room.id}/live") as board,
            client.stream("GET", f"/s/{student.id}/live") as tree,
        ):
            versions = [
                (line for line in stream.iter_lines() if line.startswith("data")) for stream in (board, tree)
            ]
            assert list(map(next, versions)) == ["data: 0.0.2", "data: 0.0.0"]
            for revision in (1, 2, 3):
                student.do("grow", one_step=True)
                assert list(map(next, versions)) == [f"data: 0.0.{2 + revision}", f"data: 0.{revision}.0"]
        answers = set()
        for server in servers:
            with server.client(headers=student.headers) as direct:
                answers.add(
                    direct.get(student.path + "/forest?trees=10").text
                    + str(direct.get(student.path).json()["nodes"])
                )
        assert len(answers) == 1
        servers[0].kill()
        assert [room.get().json()["students"][0]["leaves"] for _ in range(4)] == [4] * 4
