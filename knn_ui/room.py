"""The address at which other devices in the room can reach this server."""

from ipaddress import ip_address

import ifaddr

EVERY_INTERFACE = ("0.0.0.0", "::")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "vmware", "utun", "tun", "tailscale", "hyper-v")


def is_local(host: str) -> bool:
    """Whether a link to `host` works only on this machine."""
    return host in ("localhost", "::1", *EVERY_INTERFACE) or host.startswith("127.")


def addresses(host: str) -> list[str]:
    """This machine's addresses that a server on `host` answers at from outside, likeliest first. Nothing is sent."""
    if host not in EVERY_INTERFACE:
        return [] if is_local(host) else [host]
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.nice_name.lower().startswith(_VIRTUAL))
    found = [ip_address(ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)]
    return [str(address) for address in found if not address.is_loopback and not address.is_link_local]


def url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
