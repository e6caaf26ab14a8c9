"""How a connection ends: a reply that has come is read whole, and a lost cause is dropped."""

import asyncio
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
import uvloop
from yarl import URL

from auditor.clients.transport import Request, Transport


@pytest.fixture
def tls(private_tls):
    """The client's context and the server's."""
    authority, theirs = private_tls
    ours = ssl.create_default_context()
    authority.configure_trust(ours)
    return ours, theirs


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield server


@pytest.mark.parametrize("says_length", [True, False])
def test_a_long_reply_is_whole_though_the_server_hangs_up_without_ending_tls(
    tls, listener, says_length
):
    """As Python's own `http.server` does."""
    sizes = range(500_000, 3_000_000, 100_000)

    def reply():
        for size in sizes:
            with tls[1].wrap_socket(listener.accept()[0], server_side=True) as peer:
                peer.recv(65_536)
                length = f"Content-Length: {size}\r\n" if says_length else ""
                peer.sendall(f"HTTP/1.0 200 OK\r\n{length}\r\n".encode() + bytes(size))

    async def work():
        request = Request("GET", URL(f"https://127.0.0.1:{listener.getsockname()[1]}"), {}, None)
        transport = Transport(timeout_s=30, retries=0, max_reply_bytes=sizes[-1], tls=tls[0])
        try:
            return [len((await transport.send(lambda: request)).body) for _ in sizes]
        finally:
            await transport.close()

    with ThreadPoolExecutor() as threads:
        threads.submit(reply)
        assert uvloop.run(work()) == [*sizes]


@pytest.mark.filterwarnings("ignore:Sending a large body:ResourceWarning")
@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    "said", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"], ids=["no reply", "half a reply"]
)
def test_a_request_that_is_given_up_on_is_sent_no_further(tls, listener, run, scheme, said):
    body = bytes(32_000_000)

    async def work():
        url = URL(f"{scheme}://127.0.0.1:{listener.getsockname()[1]}")
        transport = Transport(timeout_s=30, retries=0, max_reply_bytes=1, tls=tls[0])
        sending = asyncio.create_task(transport.send(lambda: Request("POST", url, {}, body)))
        try:
            with await asyncio.to_thread(accept) as peer:
                peer.sendall(said)
                await asyncio.sleep(0.05)
                sending.cancel()
                await asyncio.wait([sending])
                await asyncio.sleep(0.01)
                return await asyncio.to_thread(sum, map(len, iter(lambda: peer.recv(2**20), b"")))
        finally:
            await transport.close()

    def accept():
        peer, _ = listener.accept()
        peer = tls[1].wrap_socket(peer, server_side=True) if scheme == "https" else peer
        peer.recv(1)
        return peer

    assert 0 < run(work()) < len(body)


@pytest.mark.filterwarnings("ignore:Sending a large body:ResourceWarning")
def test_a_request_that_is_refused_unread_is_sent_no_further(listener, run):
    body = bytes(32_000_000)

    async def work():
        url = URL(f"http://127.0.0.1:{listener.getsockname()[1]}")
        transport = Transport(timeout_s=30, retries=0, max_reply_bytes=9)
        sending = asyncio.create_task(transport.send(lambda: Request("POST", url, {}, body)))
        try:
            with (await asyncio.to_thread(listener.accept))[0] as peer:
                for piece in (b"HTTP/1.1 413 Too Large\r\nContent-Length: 2\r\n\r\n", b"no"):
                    await asyncio.sleep(0.05)
                    peer.sendall(piece)
                assert (await sending).status == 413
                return await asyncio.to_thread(sum, map(len, iter(lambda: peer.recv(2**20), b"")))
        finally:
            await transport.close()

    assert 0 < run(work()) < len(body)
