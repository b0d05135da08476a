import sys

import httpx2
import pytest
from playwright.sync_api import expect

from tests.browser.auditing import faults_of
from tests.laptop import CABLE, COMMAND, DOCKER, WIFI, connect


@pytest.mark.skipif(sys.platform != "linux", reason="needs more loopback addresses than one")
def test_a_teacher_connects_the_class_and_sees_a_device_arrive(new_tab, own_server, tmp_path):
    connect(tmp_path)
    server = own_server("--open", command=COMMAND)
    tab = new_tab(at=server)
    tab.base = server.url
    tab.go().visit("Connect the class", "link")
    expect(tab("#stage")).to_contain_text("This computer is not on any network.")
    connect(tmp_path, WIFI, CABLE, DOCKER)
    expect(tab(".networks button")).to_have_count(3)
    assert faults_of(tab.page, 390) == []
    tab.follow(".networks .primary")
    expect(tab("#reached")).to_have_text("No device has reached you yet.")
    httpx2.get(tab("#class-address").inner_text(), trust_env=False, verify=False)
    expect(tab("#reached")).to_have_text("1 device has reached you.")
    assert faults_of(tab.page, 390) == []
    tab.visit("Disconnect the class")
    expect(tab("#stage")).to_contain_text("only this computer can open Wakagi")
