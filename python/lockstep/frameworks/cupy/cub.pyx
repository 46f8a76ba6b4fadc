# In place of CuPy's module of this name. It declines all work, so CuPy uses its own kernels.
available = False


def get_build_version():
    return 0


cpdef cub_reduction(_ndarray_base arr, op, axis=None, dtype=None, _ndarray_base out=None, keepdims=False):
    return None


cpdef cub_scan(_ndarray_base arr, op):
    return None


def cub_histogram(x, y, bins):
    return None


cpdef bint _cub_device_segmented_reduce_axis_compatible(tuple axes, Py_ssize_t ndim, str order) except -1:
    return False
