"""The networks that this computer is on."""

from dataclasses import dataclass
from ipaddress import ip_address

from cachetools.func import ttl_cache

# Adapters that lead to virtual machines, containers and tunnels, where no student is.
_VIRTUAL_PREFIXES = ("br-", "bridge", "cni", "lxc", "lxd", "ppp", "tap", "tun", "utun", "virbr", "wg", "zt")
_VIRTUAL_WORDS = (
    *("docker", "hyper-v", "parallels", "podman", "vbox", "veth", "virtualbox", "vmnet", "vmware", "vnic"),
    *("anyconnect", "fortinet", "pangp", "tailscale", "vpn", "wintun", "wireguard", "zerotier"),
)
_VIRTUALBOX_ADDRESSES = "192.168.56."


@dataclass(frozen=True, slots=True)
class Network:
    name: str
    address: str
    is_virtual: bool = False


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@ttl_cache(ttl=2)
def networks() -> list[Network]:
    """Each IPv4 address that another device might reach, the likeliest for a classroom first."""
    # Imported late, so that the application loads on a platform that has no network adapters.
    import ifaddr
    import psutil

    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    found = [
        Network(entry.nice_name, address, _is_virtual(address, entry.nice_name, adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4 and entry.nice_name not in down and _leads_out(address := str(entry.ip))
    ]
    # A bridge with a name that we do not know most likely lies in 172.16/12.
    return sorted(found, key=lambda network: (network.is_virtual, network.address.startswith("172.")))


def lan_addresses() -> list[str]:
    return [network.address for network in networks()]


def _leads_out(address: str) -> bool:
    parsed = ip_address(address)
    return not (parsed.is_loopback or parsed.is_link_local or parsed.is_unspecified)


def _is_virtual(address: str, *names: str) -> bool:
    return address.startswith(_VIRTUALBOX_ADDRESSES) or any(
        name.startswith(_VIRTUAL_PREFIXES) or any(word in name for word in _VIRTUAL_WORDS)
        for name in map(str.lower, names)
    )
