"""Answers jeprof as a profiled service does, from the files `served` and `work` in this folder."""
import http.server
import subprocess
import sys


def name(address):
    lines = subprocess.check_output(["addr2line", "-fie", "work", address], text=True).splitlines()
    return "--".join(reversed(lines[::2]))


class Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def do_HEAD(self):
        self.reply(b"")

    def do_GET(self):
        fixed = {"/pprof/symbol": b"num_symbols: 1\n", "/pprof/cmdline": b"work"}
        with open("served", "rb") as profile:
            self.reply(fixed.get(self.path) or profile.read())

    def do_POST(self):
        addresses = self.rfile.read(int(self.headers["Content-Length"])).decode().split("+")
        self.reply("".join(f"{a}\t{name(a)}\n" for a in addresses if name(a) != "??").encode())


http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
