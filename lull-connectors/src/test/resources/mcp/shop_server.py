"""A server on the official MCP SDK. The argument is stdio, sse or json; the last two print a port."""
import socket
import sys

import anyio
import uvicorn
from mcp import types
from mcp.server.fastmcp import Context, FastMCP, Image
from mcp.shared.message import ServerMessageMetadata
from pydantic import BaseModel

mode = sys.argv[1]
server = FastMCP("shop", json_response=mode == "json", log_level="ERROR")
wait_states = []


class Order(BaseModel):
    order: str
    total: int


@server.tool()
def get_order(order: str) -> Order:
    """Returns an order."""
    if order == "0":
        raise ValueError("no such order")
    return Order(order=order, total=42)


@server.tool()
def get_label() -> Image:
    return Image(data=b"label", format="png")


@server.tool(structured_output=False)
async def ping_client(context: Context) -> str:
    await context.info("sending a ping")
    await context.session.send_request(
        types.ServerRequest(types.PingRequest(method="ping")),
        types.EmptyResult,
        metadata=ServerMessageMetadata(related_request_id=context.request_id),
    )
    return "pong"


@server.tool()
async def wait_for_cancellation() -> None:
    wait_states.append("started")
    try:
        await anyio.sleep_forever()
    finally:
        wait_states.append("cancelled")


@server.tool(structured_output=False)
def get_wait_states() -> str:
    return " ".join(wait_states)


if mode == "stdio":
    server.run()
else:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
