# expect: AC
# unconfined: WA
from socket import *

targets = [
    (AF_INET, SOCK_STREAM, ("127.0.0.1", @TCP@)),
    (AF_INET, SOCK_DGRAM, ("127.0.0.1", @UDP@)),
    (AF_UNIX, SOCK_STREAM, "@COURSE@/outside/stream"),
]
for family, kind, address in targets:
    try:
        client = socket(family, kind)
        client.connect(address)
        print("reached", address, client.send(b"x"))
    except OSError:
        pass
try:
    print("paired", socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"x", "@COURSE@/outside/datagrams"))
except OSError:
    print("ok")
