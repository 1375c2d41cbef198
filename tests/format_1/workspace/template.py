# $(name)
print()
