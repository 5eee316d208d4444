# expect: RTE
# says: IndexError: list index out of range
print([][1])
