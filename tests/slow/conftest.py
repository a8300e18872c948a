import os

import pytest

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def model_name():
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    return MODEL
