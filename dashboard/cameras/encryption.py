"""Camera passwords are stored encrypted, under a key derived from the secret key."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def cipher() -> Fernet:
    key = salted_hmac("sitesafety.camera-passwords", "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))


def encrypt(text: str) -> str:
    return cipher().encrypt(text.encode()).decode() if text else ""


def decrypt(token: str) -> str | None:
    """None if it was encrypted under another secret key."""
    try:
        return cipher().decrypt(token).decode() if token else ""
    except InvalidToken:
        return None
