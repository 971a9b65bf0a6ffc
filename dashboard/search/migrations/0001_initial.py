from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_terms USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii)"
    ],
    "postgresql": [
        "CREATE TABLE search_terms (message_id bigint NOT NULL, terms tsvector NOT NULL)",
        "CREATE INDEX search_terms_by_message ON search_terms (message_id)",
        "CREATE INDEX search_terms_by_term ON search_terms USING gin (terms)",
    ],
}


def create_index(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop_index(apps: Any, editor: Any) -> None:
    editor.execute("DROP TABLE search_terms")


class Migration(migrations.Migration):
    initial = True
    operations = [migrations.RunPython(create_index, drop_index)]
