// Runs the kernels of kernels.cu through the driver API.
#pragma once

#include <string>
#include <vector>

namespace lockstep::math_test {

void load_kernels(const std::string& ptx_file);

/// `columns` holds every first argument, then every second, third and fourth. T is float or double.
template <class T>
std::vector<T> run_kernel(const std::string& name, const std::vector<T>& columns);

}  // namespace lockstep::math_test
