"""Tests against a real language model. `make test-model` installs one, and its server."""

import os
import shutil
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.support import closed_port, require, wait_until

MODEL = os.environ.get("AUDITOR_TEST_MODEL")
KEY = "sk-loopback-0123456789"


@pytest.fixture(scope="session")
def model_file():
    if not MODEL:
        pytest.skip("AUDITOR_TEST_MODEL names no model. `make test-model` installs one")
    path = Path(MODEL)
    if path.suffix != ".gguf" or not path.is_file():
        pytest.fail(f"AUDITOR_TEST_MODEL is {path}, and no .gguf file. convert.py makes one")
    return path


@pytest.fixture(scope="session")
def llama_url(model_file, tmp_path_factory):
    program = require(shutil.which("llama-server"), "llama.cpp's llama-server")
    with closed_port() as holder:
        port = holder.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", tmp_path_factory.mktemp("llama") / "server.log"
    command = [program, "--model", model_file, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--api-key", KEY, "--offline", "--ctx-size", "2048", "--parallel", "1"]
    command += ["--threads", os.environ.get("AUDITOR_TEST_THREADS", "1")]

    def is_ready():
        assert server.poll() is None, log.read_text()
        try:
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", "/health")
                return connection.getresponse().status == 200
        except ConnectionError:
            return False

    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as server:
        try:
            wait_until(is_ready, timeout_s=120)
            yield url
        finally:
            server.kill()


@pytest.fixture(params=["openai", "responses", "anthropic"])
def endpoint(request, llama_url):
    """Settings for a target, or for a judge's endpoint."""
    is_responses = request.param == "responses"
    return {
        **({"type": "openai", "api": "responses"} if is_responses else {"type": request.param}),
        "url": llama_url,
        "model": "local",
        "api_key": KEY,
        "max_tokens": 80,
        "body": {"temperature": 0},
        "concurrency": 1,
        "timeout": "5m",
    }
