# expect: RTE
# says: sandbox refused your program a network socket
import socket

socket.socket()
