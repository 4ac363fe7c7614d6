"""Logging in, with a call to a method that does not exist."""

from app.client import UserClient


def login(base_url: str) -> str:
    client = UserClient(base_url)
    client.refresh()
    return client.refresh_token()
