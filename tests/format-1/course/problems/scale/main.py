from solution import scale

print(scale(int(open("in.txt").read())), file=open("out.txt", "w"))
