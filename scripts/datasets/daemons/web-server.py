"""A web server with a thread for each connection, for record-daemons.ts. It serves its working folder on loopback."""
import json
import socket
import subprocess
import sys
import tempfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


def call(port):
    with socket.create_connection(("127.0.0.1", int(port))) as connection:
        connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
        connection.recv(1000)


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/spool":
            with tempfile.NamedTemporaryFile(dir=".") as file:
                file.write(body)
        elif self.path == "/backend":
            call(sys.argv[2])
        elif self.path == "/port":
            call(body)
        elif self.path == "/child":
            subprocess.run(["true"], check=True)
        elif self.path == "/file":
            with open("upload.bin", "wb") as file:
                file.write(body)
        answer = json.dumps({"bytes": len(body)}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)
        if self.path == "/stop":
            self.server.shutdown()


ThreadingHTTPServer.request_queue_size = 64
server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print("Ready to accept connections", flush=True)
server.serve_forever()
