"""The least that any intake could do: parse each body, and insert its answers into SQLite."""

import asyncio
import json
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator

import uvloop
from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def rows_of(path: str, body: bytes) -> Iterator[tuple[str, str]]:
    if path != "/v1/traces":
        yield from ((each["id"], json.dumps(each)) for each in json.loads(body))
        return
    for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
        for span in (span for scope in resource.scope_spans for span in scope.spans):
            said = {each.key: each.value.string_value for each in span.attributes}
            if messages := said.get("gen_ai.output.messages"):
                texts = json.loads(said["gen_ai.input.messages"]), json.loads(messages)
                yield span.trace_id.hex(), json.dumps(texts)


async def main(path: str) -> None:
    database = sqlite3.connect(path)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("CREATE TABLE answers (id TEXT UNIQUE, said TEXT)")

    async def take(request: web.BaseRequest) -> web.Response:
        rows = rows_of(request.path, await request.read())
        with database:
            database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)
        return web.Response(text="{}")

    server = await asyncio.get_running_loop().create_server(web.Server(take), "127.0.0.1", 0)
    print(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


def tell_cpu() -> None:
    for _ in sys.stdin:
        print(time.process_time(), flush=True)


if __name__ == "__main__":
    threading.Thread(target=tell_cpu, daemon=True).start()
    uvloop.run(main(sys.argv[1]))
