#pragma once

#include <filesystem>
#include <string_view>

namespace lockstep::toolchain {

/// The release of CUDA whose language and API the toolkit presents.
constexpr int kCudaMajor = 13;
constexpr int kCudaMinor = 0;

/// The folder that holds what a CUDA toolkit would. It is found from this executable, so the tree may be moved.
const std::filesystem::path& toolkit_root();

inline std::filesystem::path toolkit_headers() { return toolkit_root() / "include"; }
/// Thrust, CUB and libcu++.
inline std::filesystem::path cccl_headers() { return toolkit_headers() / "cccl"; }
inline std::filesystem::path toolkit_libraries() { return toolkit_root() / "lib64"; }
inline std::filesystem::path device_library() { return toolkit_root() / "libdevice.bc"; }

inline std::filesystem::path clang_plugin() { return toolkit_root() / "clang-plugin.so"; }

inline std::filesystem::path llvm_tool(std::string_view name) { return toolkit_root() / "llvm" / "bin" / name; }
inline std::filesystem::path clang() { return llvm_tool("clang++"); }

/// Whether a search folder belongs to another CUDA toolkit. Old Makefiles name them, and nothing there would work.
bool is_foreign_toolkit_folder(const std::filesystem::path& folder);

/// Whether an include folder is a CUDA toolkit's: ours, another's, or one that this machine lacks.
bool is_toolkit_include_folder(const std::filesystem::path& folder);

/// Whether `-lNAME` asks for a part of NVIDIA's toolkit that this one has no file for.
bool is_absent_toolkit_library(std::string_view name);

}  // namespace lockstep::toolchain
