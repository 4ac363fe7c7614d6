"""Make the calls in argv[2] on the server argv[1] with the official client, which validates each result."""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client


async def main() -> None:
    server = StdioServerParameters(command=sys.argv[1], args=["mcp", "--tools", "all"], env=dict(os.environ))
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        names = [tool.name for tool in (await session.list_tools()).tools]
        results = [await session.call_tool(call["Tool"], call["Given"]) for call in json.loads(sys.argv[2])]
    json.dump({"names": names, "results": [result.structuredContent for result in results]}, sys.stdout)


asyncio.run(main())
