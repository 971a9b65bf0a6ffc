"""A page's socket, which passes on its project's news."""

import time
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.exceptions import DisallowedHost

from dashboard import db, live
from dashboard.accounts.access import projects_of
from dashboard.ingest.writer import off_loop
from dashboard.pages.credentials import request_of
from memory_core.jsonio import Json

# How long a socket may go on hearing news after its user signed out or left the project.
RECHECK_SECONDS = 2.0


class ProjectSocket(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self._project_id = self.scope["url_route"]["kwargs"]["project_id"]
        self._allowed_until = 0.0
        if not await self._is_allowed():
            await self.close()
            return
        self.groups = [live.group(self._project_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        await self.send_json({"event": "connected"})

    async def receive(self, *_: Any, **__: Any) -> None:
        """Pages only listen."""

    async def project_news(self, message: Json) -> None:
        if await self._is_allowed():
            await self.send_json(message["news"])
        else:
            await self.close()

    async def _is_allowed(self) -> bool:
        if time.monotonic() < self._allowed_until:
            return True
        try:
            allowed = await off_loop(self._check)
        except (DisallowedHost, ValueError, *db.UNAVAILABLE):
            return False
        self._allowed_until = time.monotonic() + RECHECK_SECONDS if allowed else 0
        return allowed

    def _check(self) -> bool:
        """The origin must match to the port: cookies reach us from any other server on the same host."""
        request = request_of(dict(self.scope))
        origin, user = request.headers.get("Origin", ""), request.user
        is_own = urlsplit(origin).netloc == request.get_host() or origin in settings.CSRF_TRUSTED_ORIGINS
        return is_own and user.is_authenticated and projects_of(user).filter(pk=self._project_id).exists()
