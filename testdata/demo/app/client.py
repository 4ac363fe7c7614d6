"""A client for the user service."""


class UserClient:
    def __init__(self, base_url: str) -> None:
        self._base_url = base_url

    def refresh(self) -> None:
        """Reload the user's profile."""

    def refresh_access_token(self) -> str:
        """Return a new access token."""
        return f"token from {self._base_url}"
