# expect: AC
# under landlock: sandbox refused your program a named socket
# under account: sandbox refused your program a named socket
import socket

server, client = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
server.bind("door")
server.listen()
client.connect("door")
server.accept()[0].send(b"ok")
print(client.recv(2).decode())
