"""Makes the pages' replies, with the headers that keep other sites from using them."""

from urllib.parse import quote

from aiohttp import web

from auditor.web import pages
from auditor.web.access import Refusal

_HEADERS = {
    "Content-Security-Policy": pages.SERVED_POLICY,
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # With none at all, a browser would not say which page a form is from.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_BY_STATUS = {
    401: {"WWW-Authenticate": 'Basic realm="auditor", charset="UTF-8"'},
    429: {"Retry-After": "1"},
}


def showing(page: str, status: int = 200) -> web.Response:
    headers = _HEADERS | _BY_STATUS.get(status, {})
    return web.Response(status=status, text=page, content_type="text/html", headers=headers)


def refusing(request: web.Request, refused: Refusal) -> web.Response:
    depth = request.rel_url.raw_path.count("/") - 1
    return showing(pages.refusal_page(*refused, "../" * depth), refused.status)


def redirecting(link: str) -> web.Response:
    """Lead on by a GET, so that a reload sends no form again."""
    return web.Response(status=303, headers=_HEADERS | {"Location": link})


def download(name: str, data: bytes) -> web.Response:
    saved_as = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return web.Response(body=data, headers=_HEADERS | {"Content-Disposition": saved_as})
