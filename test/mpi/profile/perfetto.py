"""perfetto.py FOLDER SIZES: opens t.json in Perfetto's own pages, served from here, and asks what they made of it."""
import functools
import http.server
import json
import os
import sys
import threading
import time

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "..", "support"))
from browser import Browser, check


class Handler(http.server.SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return os.path.abspath("t.json") if path == "/t.json" else super().translate_path(path)

    def log_message(self, *arguments):
        pass


def wait_for(expression):
    while not browser.value(expression):
        time.sleep(0.2)


def query(columns, rest):
    return browser.value(f"""(async () => {{
        const rows = [];
        const answer = await [...globals.engines.values()][0].query({json.dumps(f"select {columns} || '' as text {rest}")});
        for (const row = answer.iter({{text: 'str'}}); row.valid(); row.next()) rows.push(row.text);
        return rows;
    }})()""")


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=sys.argv[1]))
threading.Thread(target=server.serve_forever, daemon=True).start()
with Browser() as browser:
    browser.open(f"http://127.0.0.1:{server.server_port}/")
    wait_for("window.globals !== undefined && $('.topbar') !== null")
    browser.value("""fetch('/t.json').then(answer => answer.arrayBuffer()).then(
        buffer => postMessage({perfetto: {buffer, title: 'timeline', localOnly: true}}, '*'))""")
    wait_for("document.body.innerText.includes('rank 1 on')")
    sizes = [str(size) for size in json.loads(sys.argv[2])]
    ends = "from flow join slice sent on sent.id = slice_out join slice got on got.id = slice_in order by got.ts"
    check(query("extract_arg(sent.arg_set_id, 'args.bytes')", ends) == sizes and
          query("extract_arg(got.arg_set_id, 'args.received_bytes')", ends) == sizes, "each arrow joins the right two calls")
    check(query("count(*)", "from slice where extract_arg(arg_set_id, 'args.site') is null") == ["0"], "each call has its site")
    check(query("name", "from stats where value > 0 and severity != 'info'") == [], "it finds no fault in the file")
