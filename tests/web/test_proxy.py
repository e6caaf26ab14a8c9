"""The pages behind nginx, with TLS and a path prefix."""

import re
import urllib.error
import urllib.request
from html import unescape
from urllib.parse import urljoin

import pytest

from tests.daemons import Daemon
from tests.proxy import free_port, proxy_url, tls_proxy
from tests.scheduling import CONTRACT
from tests.support import numbered, wait_until, wrong_below


def test_a_notices_link_and_the_links_on_its_page_work_through_a_proxy(project, serve):
    port = free_port()
    top = {"external_url": proxy_url(port), "pages": {"token": "open-sesame"}}
    target = {"url": serve(wrong_below(20)).url}
    project.configure(target, numbered(40), top, schedule="every 1s", contracts=CONTRACT)
    daemon = Daemon(project)
    with tls_proxy(int(daemon.address.split(":")[1]), project.folder, port) as proxy:
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=proxy.tls)
        client = urllib.request.build_opener(*handlers)

        def get(url, token="open-sesame"):
            assert url.startswith(proxy.url)
            request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})
            with client.open(request, timeout=30) as response:
                return response.read().decode()

        link = wait_until(lambda: daemon.events("incident_opened"))[0]["link"]
        with pytest.raises(urllib.error.HTTPError, match="401") as refused:
            get(link, "wrong")
        refused.value.close()
        page = get(link)
        assert "Something else." in page
        links = {urljoin(link, unescape(each)) for each in re.findall('<a [^>]*href="(.*?)"', page)}
        assert f"{proxy.url}audits/bot" in links
        assert all(map(get, links))
