import ctypes
import sys

driver = ctypes.CDLL(sys.argv[1])
count = ctypes.c_int()
assert driver.cuInit(0) == 0
# The other name must lead to the same driver, which is now initialised.
assert ctypes.CDLL("libcuda.so.1").cuDeviceGetCount(ctypes.byref(count)) == 0
print(count.value)
