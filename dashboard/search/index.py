"""The word index: contentless FTS5 on SQLite, and a GIN-indexed tsvector on PostgreSQL. It holds no positions."""

from collections.abc import Sequence

from django.db import connection

from dashboard import db
from dashboard.search.terms import alternatives

Entry = tuple[int, list[str]]

# A tsvector holds at most 1 MB, so a message with very many terms takes several rows.
_TERMS_PER_ROW = 5_000


def add(entries: Sequence[Entry]) -> None:
    if db.is_sqlite():
        _many("INSERT INTO search_terms (rowid, terms) VALUES (%s, %s)", _joined(entries))
    else:
        rows = [(pk, " ".join(chunk)) for pk, terms in entries for chunk in db.chunks(terms, _TERMS_PER_ROW)]
        _many("INSERT INTO search_terms VALUES (%s, array_to_tsvector(string_to_array(%s, ' ')))", rows)


def remove(entries: Sequence[Entry]) -> None:
    """A contentless index has to be told the terms that it was given. Call `scrub` after the last removal."""
    if db.is_sqlite():
        _many("INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', %s, %s)", _joined(entries))
    else:
        db.query("DELETE FROM search_terms WHERE message_id = ANY(%s)", [[pk for pk, _ in entries]])


def scrub() -> None:
    """FTS5 only marks removed terms. Merging its segments, a little per transaction, drops them from the file."""
    if not db.is_sqlite():
        return
    pages, busy = -200, True
    while busy:
        with db.writing():
            before = db.query("SELECT total_changes()")[0][0]
            db.query("INSERT INTO search_terms (search_terms, rank) VALUES ('merge', %s)", [pages])
            pages, busy = abs(pages), db.query("SELECT total_changes()")[0][0] - before > 1


def candidates(project_id: int, query: str, before: int, limit: int, session_id: int | None = None) -> list[int]:
    """Ids below `before`, newest first, of messages that hold the query's words. Their text decides the rest."""
    spelled = alternatives(query)
    if not spelled:
        return []
    if db.is_sqlite():
        term, both, either = '"{}"*', " AND ", " OR "
        source = "search_terms s JOIN agent_sessions_message m ON m.id = s.rowid WHERE search_terms MATCH %s"
        column = "s.rowid"
    else:
        term, both, either = "'{}':*", " & ", " | "
        source = "search_terms s JOIN agent_sessions_message m ON m.id = s.message_id WHERE s.terms @@ %s::tsquery"
        column = "s.message_id"
    # Terms are letters and digits only, so they cannot break out of their quotes.
    expression = both.join(
        "(" + either.join("(" + both.join(map(term.format, option)) + ")" for option in options) + ")"
        for options in spelled
    )
    values = [expression, project_id, before]
    sql = f"SELECT DISTINCT {column} FROM {source} AND m.project_id = %s AND {column} < %s"
    if session_id:
        sql += " AND EXISTS (SELECT 1 FROM agent_sessions_holding h WHERE h.message_id = m.id AND h.session_id = %s)"
        values.append(session_id)
    return [pk for (pk,) in db.query(f"{sql} ORDER BY 1 DESC LIMIT %s", [*values, limit])]


def _joined(entries: Sequence[Entry]) -> list[tuple[int, str]]:
    return [(pk, " ".join(terms)) for pk, terms in entries]


def _many(sql: str, rows: Sequence[tuple[int, str]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)
