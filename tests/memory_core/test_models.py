import subprocess
import sys

import genai_prices
import pytest
from genai_prices.data import providers

from memory_core import models
from memory_core.events import Usage


@pytest.mark.parametrize(
    ("model", "limit"),
    [
        ("gpt-4o-2024-08-06", 128_000),
        ("openai:GPT-4o", 128_000),
        ("anthropic/claude-sonnet-4-20250514", 200_000),
        ("us.anthropic.claude-3-5-sonnet-20241022-v2:0", 200_000),
        ("claude-sonnet-4-5[1m]", 1_000_000),
        ("models/gemini-2.5-pro", 1_048_576),
        ("my-own-model", None),
        ("", None),
    ],
)
def test_limits(model, limit):
    assert models.context_limit(model) == limit


def test_cost_agrees_with_the_price_library():
    usage = genai_prices.Usage(
        input_tokens=100_000, output_tokens=900, cache_read_tokens=70_000, cache_write_tokens=20_000
    )
    expected = genai_prices.calc_price(usage, "claude-sonnet-4-5").total_price
    assert models.cost("claude-sonnet-4-5", Usage(100_000, 900, 70_000, 20_000)) == pytest.approx(float(expected))
    assert models.cost("my-own-model", Usage(100)) is None


def test_every_listed_model_can_be_priced():
    listed = [model.id for provider in providers if provider.model_match for model in provider.models]
    assert all((models.cost(model, Usage(1_000, 10, 900, 200)) or 0) >= 0 for model in listed)


def test_the_price_list_is_not_loaded_until_a_model_is_named():
    code = (
        "import sys; from memory_core import models; models.context_limit(''); sys.exit('genai_prices' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
