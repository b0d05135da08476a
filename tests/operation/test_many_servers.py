import shutil
import socket
import subprocess
from pathlib import Path

import httpx2
import pytest

from tests.api import Api, Room
from tests.server import eventually, free_port

NGINX = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@pytest.fixture
def proxy(tmp_path):
    """Starts nginx on the configuration that ships, in front of these servers."""
    if not shutil.which("nginx"):
        pytest.skip("needs nginx")
    started, port = [], free_port()

    def start(servers):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        text = NGINX.read_text().replace(
            "server wakagi:8000;", "".join(f"server 127.0.0.1:{s.port};" for s in servers)
        )
        text = text.replace(
            "listen 80;", f"listen 127.0.0.1:{port};" + "".join(f"{k}_temp_path {k};" for k in kinds)
        )
        (tmp_path / "nginx.conf").write_text(
            text.replace("worker_processes auto;", "daemon off; master_process off; pid pid;")
        )
        started.append(subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        assert eventually(is_listening)
        return httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False)

    yield start
    for process in started:
        process.terminate()
        process.wait()


def test_servers_start_together_and_share_sessions_rooms_and_live_updates(own_server, database, proxy):
    servers = [own_server(database=database, wait=False) for _ in range(3)]
    with proxy([server.wait() for server in servers]) as client:
        source = Api(client).open(sample="penguins").do("set_cell", row=0, column="body_mass_g", value=9000)
        room = Room(source, sealed_share=0.2)
        student = room.join("1")
        client.post("/resume", data={"key": room.key})
        with (
            client.stream("GET", f"/r/{room.id}/live") as board,
            client.stream("GET", f"/s/{student.id}/live") as tree,
        ):
            pulses = [
                (line for line in stream.iter_lines() if line.startswith("data")) for stream in (board, tree)
            ]
            assert list(map(next, pulses)) == ["data: 0.0.2", "data: 0.0.0"]
            for revision in (1, 2, 3):
                student.do("grow", one_step=True)
                assert list(map(next, pulses)) == [f"data: 0.0.{2 + revision}", f"data: 0.{revision}.0"]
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
