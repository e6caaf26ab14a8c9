"""Answers requests for paths that no page has: it leads them to the page, or back to the front."""

from string import punctuation
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler

from auditor.web.access import Refusal
from auditor.web.replies import refusing

_OF_PROGRAMS = ("/api/", "/v1/")
_NO_PAGE = Refusal(404, "There is no page at this address.")


async def without_slash(request: web.Request) -> web.Response:
    """Redirect to the path without its closing slash, relatively, as a proxy may prefix it."""
    name, query = request.rel_url.raw_parts[-2], request.rel_url.raw_query_string
    target = f"../{name}?{query}" if query else f"../{name}"
    location = quote(target, safe=punctuation, errors="surrogateescape")
    return web.Response(status=302, headers={"Location": location})


@web.middleware
async def not_found(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Show a page for an unknown path. A route for every path would turn 404s into 405s."""
    if (
        isinstance(request.match_info.http_exception, web.HTTPNotFound)
        and request.method in ("GET", "HEAD")
        and not request.path.startswith(_OF_PROGRAMS)
    ):
        return refusing(request, _NO_PAGE)
    return await handler(request)
