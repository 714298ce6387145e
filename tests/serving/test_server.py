import json
import runpy
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
import uvicorn
from torch.utils._pytree import keystr, tree_leaves_with_path

from tests.helpers import ROOT
from tests.serving.conftest import PAIRS, P

BAD = {
    json.dumps({"pairs": [[P, P], [P, " "]]}): "pair 2: hypothesis is blank",
    json.dumps({"pairs": [["猫" * 60_000, P]]}): "limit is 50,000",
    json.dumps({"pairs": [[P, P]] * 257}): "at most 256",
    json.dumps({"pairs": [[P]]}): "required",
    json.dumps({"pairs": [[P, "\ud800"]]}): "pair",
    json.dumps({"pairs": [[P, float("nan")]]}): "string",
    json.dumps({"pairs": [], "explian": True}): "explian",
    "{": "JSON",
}


def leaves(reply):
    return {keystr(path): leaf for path, leaf in tree_leaves_with_path(reply)}


@pytest.fixture
def post(folder):
    """Start the example on a free local port."""
    app = runpy.run_path(str(ROOT / "examples/server.py"))["make_app"](str(folder))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()

        def call(body):
            connection = HTTPConnection(*address, timeout=120)
            connection.request("POST", "/predict", body, {"Content-Type": "application/json"})
            with connection.getresponse() as response:
                return response.status, json.load(response)

        yield call
        server.should_exit = True
        thread.join()


def test_a_bad_request_gets_its_cause_and_spoils_no_other(post, nli):
    good = json.dumps({"pairs": PAIRS[:4], "explain": True})
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(post, [body for bad in BAD for body in (bad, good)]))
    for (status, reply), cause in zip(replies[::2], BAD.values(), strict=True):
        assert status in (400, 422) and cause in reply["detail"]
    # A loaded model's weights lie where its file maps them, at any multiple of 4 bytes. BLAS adds
    # such rows up in another order than aligned ones, which moves the last bit of a float.
    assert {status for status, _ in replies[1::2]} == {200}
    expected = nli(PAIRS[:4], explain=True)
    for _, reply in replies[1::2]:
        assert leaves(reply) == pytest.approx(leaves(expected), abs=1e-6)
