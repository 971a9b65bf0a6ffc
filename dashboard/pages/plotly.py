"""What plotly.js needs to run under the security policy."""

import re
from functools import cache

from dashboard.pages.fingerprint import package_folder

_STYLE_GUARD = re.compile(rb'getElementById\("([0-9a-f]{64})"\)')


@cache
def bundled_style_ids() -> list[str]:
    """Plotly adds inline styles for maps, which the policy refuses, unless the page has elements with these ids."""
    bundle = (package_folder("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return [found.decode() for found in _STYLE_GUARD.findall(bundle)]
