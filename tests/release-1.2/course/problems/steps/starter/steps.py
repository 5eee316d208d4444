height = int(input("Height: "))
