#include "platform/dynamic_loader.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>

#include "base/config.h"
#include "base/files.h"
#include "platform/self.h"

namespace lockstep {

namespace fs = std::filesystem;

LoadedAddress find_loaded(const void* address) {
  Dl_info info{};
  link_map* map = nullptr;
  if (dladdr1(address, &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) == 0) return {};
  return {.file = *map->l_name ? map->l_name : kOwnExecutable,
          .base = info.dli_fbase,
          .offset = reinterpret_cast<uintptr_t>(address) - map->l_addr,
          .symbol = info.dli_sname ? info.dli_sname : ""};
}

std::vector<void*> return_addresses(int most) {
  std::vector<void*> addresses(most);
  addresses.resize(backtrace(addresses.data(), most));
  return addresses;
}

std::vector<fs::path> library_folders() {
  std::vector<fs::path> folders;
  std::istringstream path{std::string(config::text("LD_LIBRARY_PATH"))};
  for (std::string folder; std::getline(path, folder, ':');) folders.emplace_back(folder);
  std::error_code none;
  for (const fs::path& file : fs::directory_iterator("/etc/ld.so.conf.d", none)) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) folders.emplace_back(line);
  }
  folders.insert(folders.end(), {"/usr/lib64", "/usr/lib"});
  return folders;
}

void* open_if_loaded(const fs::path& library) { return dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD); }

void* open_self_contained(const fs::path& library) {
  return dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
}

void execute_bytes(std::string_view image, char* const* arguments) {
  const FileDescriptor file(memfd_create("lockstep-run", MFD_CLOEXEC));
  if (!file.is_open() || !file.write_all(image)) return;
  fexecve(file.get(), arguments, environ);
  // Linux starts an emulator, such as qemu, only for a file that stays open.
  if (errno == ENOENT && fcntl(file.get(), F_SETFD, 0) == 0) fexecve(file.get(), arguments, environ);
}

}  // namespace lockstep
