# expect: OLE
import os

for number in range(20):
    os.mkdir(str(number))
    with open(f"{number}/filler", "wb") as file:
        os.chmod(str(number), 0)
        file.write(bytes(8 << 20))
print("ok")
