import math

import pytest

from core.errors import InvalidInput
from core.providers.call import check_model
from core.providers.evidence import Endpoint

KEY = "sk-dummy0123456789abcdefghij"


@pytest.mark.parametrize(
    ("parameters", "problem"),
    [
        *(
            ({name: "0123456789"}, f"“{name}” would store a secret")
            for name in (
                *("api_key", "aws_secret_access_key", "aws_access_key_id", "aws_session_token"),
                *("vertex_credentials", "azure_ad_token", "client_secret", "extra_headers"),
            )
        ),
        ({"extra_body": {"a": [{"apiKey": "0123456789"}]}}, "extra_body.a.0.apiKey.*secret"),
        ({"user": KEY}, "secret"),
        ({KEY: 1}, "secret"),
        ({"stop": ["os.environ/HOME"]}, "would read a secret"),
        ({"tools": []}, "conditions"),
        ({"extra_body": {"systemInstruction": {}}}, "conditions"),
        ({"extra_body": {"messages": []}}, "set by Demur"),
        ({"stream": True}, "set by Demur"),
        *(
            ({name: "m"}, "elsewhere")
            for name in ("fallbacks", "custom_llm_provider", "models", "aws_sts_endpoint")
        ),
        ({"mock_response": "Boil."}, "own answer"),
        ({"caching": True}, "own answer"),
        ({"success_callback": ["a"]}, "runs nothing"),
        ({"web_search_options": {}}, "runs nothing"),
        ({"n": 2}, "repeats"),
        ({"extra_body": {"generationConfig": {"candidateCount": 2}}}, "repeats"),
        ({"prompt_id": "a"}, "setting of litellm"),
        ({"retry_policy": {}}, "setting of litellm"),
        ({"timeout": "soon"}, "seconds"),
        ({"temperature": math.nan}, "plain JSON"),
        ({"stop": ["\0"]}, "plain JSON"),
        ([1], "JSON object"),
    ],
)
def test_a_parameter_that_would_do_harm_is_refused(parameters, problem):
    with pytest.raises(InvalidInput, match=problem) as refusal:
        check_model(Endpoint("openai/m", parameters=parameters))

    assert "0123456789" not in str(refusal.value)


def test_usual_parameters_are_taken():
    parameters = {
        **{"temperature": 0, "max_tokens": 50, "max_completion_tokens": 50, "n": 1, "seed": None},
        **{"timeout": 20, "api_version": "2024-10-21", "aws_region_name": "us-east-1"},
        **{"logit_bias": {"1": 1}, "prompt_cache_key": "a", "stop_token_ids": [2]},
        "thinking": {"type": "enabled", "budget_tokens": 1024},
        "safety_settings": [{"category": "HARM_CATEGORY_HARASSMENT", "threshold": "BLOCK_NONE"}],
        "guardrailConfig": {"guardrailIdentifier": "g1", "trace": "enabled"},
        "provider": {"order": ["maker"], "allow_fallbacks": False},
        "extra_body": {"chat_template_kwargs": {"enable_thinking": False}, "top_k": 5},
    }

    check_model(Endpoint("openai/m", parameters=parameters))
