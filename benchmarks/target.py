"""A target that answers at once, so that the client's cost is all there is to measure."""

import asyncio
import json

import uvloop
from aiohttp import web


async def ask(request: web.BaseRequest) -> web.Response:
    number = int(json.loads(await request.read())["question"].split()[-1].rstrip("?"))
    if request.path == "/agent":
        said = {"depot": number + (number % 50 == 1), "note": "It should reach you this week."}
        calls = [{"name": "find_order", "arguments": {"id": said["depot"]}}]
        return web.json_response({"answer": json.dumps(said), "calls": calls, "tokens": 120})
    if number % 10 == 0:
        answer = "I'm sorry, I don't know the answer to that."
    else:
        depot = number + 1 if number % 50 == 1 else number
        answer = f"That order is waiting at depot {depot}, and should reach you this week."
    return web.json_response({"answer": answer, "cached": number % 3 == 0})


async def main() -> None:
    server = await asyncio.get_running_loop().create_server(web.Server(ask), "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/ask", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
