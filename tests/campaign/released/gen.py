import sys

seed = int(sys.argv[1])
print(seed % 10, seed // 10 % 10)
