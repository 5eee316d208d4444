h = int(input("How many rows would you like to see today, then? "))
print(" #")
print("#" * h)
