"""athena-agent's search, in process, with its vector and web channels off.

Reads one query a line, and answers each with `{wall, cpu, paths}`, in milliseconds.
ATHENA_ROOT is the workspace.
"""

import contextlib
import json
import resource
import socket
import sys
import time


def cpu_time():
    """Its own, and that of the `find` and `grep` that it runs."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def no_network(*_args, **_options):
    raise OSError("the benchmark allows no network")


socket.socket.connect = no_network
socket.getaddrinfo = no_network
for module in ("athena.memory.vectors", "athena.tools.web_providers", "athena.tools.web_triggers"):
    sys.modules[module] = None

from athena.tools import search  # noqa: E402

search.collect_vectors = lambda *_args, **_options: []
print("ready", flush=True)
for line in sys.stdin:
    wall, cpu = time.perf_counter(), cpu_time()
    # It prints to stdout when it finds nothing.
    with contextlib.redirect_stdout(sys.stderr):
        found = search.run_search(
            line.strip(), limit=10, rerank=False, web=False, json_output=True, print_output=False
        )
    wall, cpu = time.perf_counter() - wall, cpu_time() - cpu
    paths = [hit.get("path") or hit["id"] for hit in (found or {}).get("results", [])]
    print(json.dumps({"wall": wall * 1000, "cpu": cpu * 1000, "paths": paths}), flush=True)
