"""A session's reminders, from the Lapse server."""

from urllib.parse import quote, urlsplit

from memory_core.client.server import Server, Unavailable
from memory_core.errors import BadInput
from memory_core.jsonio import Json, loads

_TIMEOUT_SECONDS = 10
_MAX_PAGES = 20
_CHOICES = 5


def recall(session: str, max_tokens: int) -> str:
    server = Server.find()
    try:
        name = quote(session or _only_session(server), safe="")
        text = _get(server, f"sessions/{name}/reminders?max_tokens={max_tokens}")["text"]
    except Unavailable as error:
        raise BadInput(str(error)) from None
    return str(text) or "Nothing that is still needed has been lost."


def _only_session(server: Server) -> str:
    """Never a guess among several: another session's rules would mislead the agent."""
    sessions: list[Json] = []
    query = ""
    for _ in range(_MAX_PAGES):
        page = _get(server, f"sessions?{query}")
        sessions += [item for item in page["items"] if not item["parent"]]
        if not (query := urlsplit(page["next"] or "").query):
            break
    if len(sessions) == 1:
        return str(sessions[0]["name"])
    choices = "; ".join(f"{item['name']} ({item['title']})" for item in sessions[: -_CHOICES - 1 : -1])
    raise BadInput(f"name yours. The newest are: {choices}" if sessions else "the server has none yet", "session")


def _get(server: Server, path: str) -> Json:
    answer = server.request(path, timeout=_TIMEOUT_SECONDS)
    if answer.status != 200:
        raise BadInput(answer.detail)
    body: Json = loads(answer.body)
    return body
