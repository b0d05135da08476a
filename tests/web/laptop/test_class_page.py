"""A real server on a pretend laptop, reached from other loopback addresses."""

import re
import socket
from contextlib import suppress

import httpx2
import pytest

from tests.api import Api, Room
from tests.laptop import CABLE, COMMAND, DOCKER, WIFI, connect
from tests.pages import HTMX, holding
from tests.server import Server

pytestmark = pytest.mark.skipif("sys.platform != 'linux'", reason="needs more loopback addresses than one")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("laptop"), "--open", command=COMMAND)
    connect(server.folder, WIFI)
    yield server.start()
    server.stop()
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def teacher(server):
    connect(server.folder, WIFI, CABLE, DOCKER)
    with server.client(follow_redirects=True) as client:
        yield client
        client.post("/class/end")


def device(server, own="127.0.0.9", at=WIFI):
    transport = httpx2.HTTPTransport(local_address=own, verify=False)
    return httpx2.Client(base_url=f"http://{at[1]}:{server.port}", transport=transport, trust_env=False)


def listening(server):
    names = []
    for name, address, *_ in WIFI, CABLE, DOCKER:
        with suppress(ConnectionRefusedError), socket.create_connection((address, server.port)):
            names.append(name)
    return names


def use(teacher, network):
    return teacher.post("/class", data={"address": network[1]})


def test_only_the_chosen_network_is_listened_on(server, teacher):
    assert listening(server) == []
    use(teacher, WIFI)
    assert listening(server) == ["Wi-Fi"]
    use(teacher, CABLE)
    assert listening(server) == ["Ethernet"]
    teacher.post("/class/end")
    assert listening(server) == []


def test_links_carry_the_chosen_network_and_the_teachers_work_does_not_depend_on_it(server, teacher):
    room = Room(Api(teacher).open(sample="xor"))
    holding(teacher, room.key)
    assert "Other devices cannot open these links yet." in teacher.get(f"/r/{room.id}").text
    for network in WIFI, CABLE:
        assert f"http://{network[1]}:{server.port}/j" in use(teacher, network).text
        assert f"{network[1]}:{server.port}/j" in teacher.get(f"/r/{room.id}").text
        with device(server, at=network) as student:
            assert student.post("/j", data={"code": room.code, "name": network[0]}).status_code == 303


def test_devices_are_counted_once_and_the_laptop_is_not_one(server, teacher):
    use(teacher, WIFI)
    with device(server, own=WIFI[1]) as itself:
        itself.get("/j")
    waiting = teacher.get("/class").text
    assert "No device has reached you yet." in waiting
    watch = re.search(r'hx-get="(/class\?seen=[^"]+)"', waiting)[1]
    assert teacher.get(watch, headers=HTMX).status_code == 204
    for address in "127.0.0.8", "127.0.0.9", "127.0.0.9":
        with device(server, own=address) as student:
            student.get("/j")
    assert "2 devices have reached you." in teacher.get(watch, headers=HTMX).text


@pytest.mark.parametrize("route", ["GET /class", "POST /class", "POST /class/end"])
def test_only_the_laptop_itself_gets_in(server, teacher, route):
    use(teacher, WIFI)
    pretence = {"Host": f"127.0.0.1:{server.port}", "X-Forwarded-For": "127.0.0.1"}
    with device(server) as student:
        assert student.request(*route.split(), headers=pretence).status_code == 403
    assert teacher.request(*route.split(), headers={"Host": "other.test"}).status_code == 403
    assert teacher.request(*route.split(), headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403


def test_only_the_teacher_is_offered_the_page(server, teacher):
    use(teacher, WIFI)
    assert 'href="/class"' in teacher.get("/").text
    with device(server) as student:
        assert 'href="/class"' not in student.get("/").text


@pytest.mark.parametrize("address", ["127.0.0.7", "nonsense"])
def test_an_address_that_is_not_offered_is_refused_and_the_class_stays(server, teacher, address):
    use(teacher, WIFI)
    assert "Wakagi cannot use that network." in use(teacher, ["", address]).text
    assert listening(server) == ["Wi-Fi"]


def test_a_lost_network_is_reported_and_no_other_is_opened(server, teacher):
    use(teacher, WIFI)
    connect(server.folder, CABLE)
    assert "no longer has the address 127.0.0.2" in teacher.get("/class").text
    assert Api(teacher).open(sample="xor").document["url"].startswith(server.url)
    assert "Ethernet" not in listening(server)


def test_a_port_that_is_taken_on_the_network_is_passed_over(server, teacher):
    with socket.create_server((WIFI[1], server.port)):
        address = re.search(r'id="class-address">([^<]+)', use(teacher, WIFI).text)[1]
        assert "Join a room" in httpx2.get(address, trust_env=False, verify=False).text


def test_disconnecting_ends_a_students_live_stream(server, teacher):
    use(teacher, WIFI)
    with device(server) as student:
        path = student.post("/samples", data={"sample": "xor"}).headers["location"]
        with student.stream("GET", f"{path}/live") as stream:
            teacher.post("/class/end")
            with pytest.raises((httpx2.RemoteProtocolError, httpx2.ReadError)):
                stream.read()
