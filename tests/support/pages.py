import html
import json
import re


def text_of(reply):
    """What a reader sees of a page."""
    assert reply.status_code == 200, reply.text
    without_tags = re.sub(r"<script.*?</script>|<[^>]+>", " ", reply.text, flags=re.S)
    return " ".join(html.unescape(without_tags).split())


def data_in(reply, name):
    return json.loads(re.search(f'<script id="{name}"[^>]*>(.*?)</script>', reply.text)[1])
