"""Lists and calls tools with the official Python client. The job comes as JSON on stdin."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main(job):
    server = StdioServerParameters(command=job["command"], args=job["args"], env=job["env"], cwd=job["cwd"])
    async with Client(stdio_client(server)) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, arguments) for name, arguments in job["calls"]]
    dump = [result.model_dump(mode="json", by_alias=True, exclude_none=True) for result in results]
    print(json.dumps({"tools": tools, "results": dump}))


asyncio.run(main(json.load(sys.stdin)))
