"""A real TLS reverse proxy with a path prefix: nginx, on 127.0.0.1."""

import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import trustme

from tests.support import require, wait_until

PREFIX = "/ops/auditor/"

_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    server {
        listen 127.0.0.1:%(port)d ssl;
        ssl_certificate own.pem;
        ssl_certificate_key own.pem;
        location / { return 404; }
        location %(prefix)s {
            proxy_pass http://127.0.0.1:%(upstream_port)d/;
            # So that it hides no redirect which forgets the prefix.
            proxy_redirect off;
        }
    }
}
"""


class Proxy(NamedTuple):
    url: str
    """It ends in a slash."""
    ca_file: Path

    @property
    def tls(self):
        """A client's context that trusts it."""
        return ssl.create_default_context(cafile=self.ca_file)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as finder:
        return finder.getsockname()[1]


def proxy_url(port):
    """The `external_url` of a daemon behind a proxy that will listen on this port."""
    return f"https://localhost:{port}{PREFIX}"


@contextmanager
def tls_proxy(upstream_port, folder, port=None):
    """Serve the upstream at `proxy_url(port)`, with the prefix stripped. It need not be up yet.

    It sets no header of its own, so the upstream is told neither the outer host nor the scheme.
    """
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    nginx, port = require(shutil.which("nginx", path=path), "nginx"), port or free_port()
    (home := Path(folder, f"nginx-{port}")).mkdir(exist_ok=True)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(home / "ca.pem")
    own = authority.issue_cert("localhost", "127.0.0.1")
    own.private_key_and_cert_chain_pem.write_to_path(home / "own.pem")
    values = {"port": port, "upstream_port": upstream_port, "prefix": PREFIX}
    (home / "nginx.conf").write_text(_CONFIG % values)
    with (home / "log").open("w") as log:
        command = [nginx, "-p", home, "-c", "nginx.conf", "-e", "stderr"]
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        # It writes that file once it is listening.
        wait_until(lambda: (home / "nginx.pid").exists() or process.poll() is not None)
        assert process.poll() is None, (home / "log").read_text()
        yield Proxy(proxy_url(port), home / "ca.pem")
    finally:
        process.kill()
        process.wait()
        (home / "nginx.pid").unlink(missing_ok=True)
