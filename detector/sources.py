"""Where a camera's pictures come from, and which hosts may be asked for them. Plain types only."""

from dataclasses import dataclass, field
from enum import StrEnum
from ipaddress import IPv6Address, ip_address, ip_network

PASSWORD_RETRY_S = 30 * 60  # cameras lock an account after a few wrong tries


class Problem(StrEnum):
    """Why a stream gives no pictures, in words that never quote its address."""

    WRONG_PASSWORD = "Wrong password: the camera refused the user name or password"
    FORBIDDEN = "Wrong user: the camera forbids this one to see the stream"
    WRONG_PATH = "Wrong path: the camera has no stream there"
    UNKNOWN_HOST = "Unreachable: the host's name is not known"
    REFUSED = "Unreachable: the camera refused the connection"
    NO_ANSWER = "Unreachable: the camera does not answer"
    BAD_CERTIFICATE = "The camera has no valid certificate, or no TLS on this port"
    BARRED = "Refused: it leads to a link-local address, or outside the camera networks"
    WRONG_PROTOCOL = "Refused: it leads to a protocol that is not the camera's"
    NO_VIDEO = "This address does not give a video stream"
    NO_FILE = "The file does not exist"
    NO_PICTURES = "The stream gives no pictures"
    ENDED = "The stream ended"


UNREACHABLE = (Problem.UNKNOWN_HOST, Problem.REFUSED, Problem.NO_ANSWER)


@dataclass(frozen=True)
class Networks:
    allowed: tuple[str, ...] = ()  # in CIDR notation; none means any

    def admit(self, ip: str) -> bool:
        """Link-local addresses never pass, since cloud hosts serve their credentials on one."""
        address = ip_address(ip)
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        if address.is_link_local or address.is_multicast or address.is_unspecified:
            return False
        return not self.allowed or any(address in ip_network(network) for network in self.allowed)


@dataclass(frozen=True)
class Source:
    urls: tuple[str, ...] = field(repr=False)  # with the password, in the order to try them
    networks: Networks = Networks()
    rotation: int = 0  # degrees clockwise
