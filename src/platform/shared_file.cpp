#include "platform/shared_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <span>
#include <system_error>
#include <utility>

namespace lockstep {
namespace {

/// "Lockstep", in the order of its bytes.
constexpr uint64_t kMagic = 0x706574736b636f4c;
constexpr int kUsable = PROT_READ | PROT_WRITE;

void expect(bool has_worked) {
  if (!has_worked) throw std::system_error(errno, std::generic_category());
}

}  // namespace

bool SharedFile::Name::is_own() const { return process == getpid(); }

SharedFile::SharedFile(int descriptor) : descriptor_(descriptor) { expect(descriptor >= 0); }

SharedFile::~SharedFile() { close(descriptor_); }

std::shared_ptr<SharedFile> SharedFile::create(uint64_t bytes, Label label) {
  std::shared_ptr<SharedFile> file(new SharedFile(memfd_create("lockstep", MFD_CLOEXEC)));
  std::random_device random;
  file->trailer_ = {kMagic, std::uniform_int_distribution<uint64_t>()(random), bytes, label};
  expect(pwrite(file->descriptor_, &file->trailer_, sizeof(Trailer), static_cast<off_t>(bytes)) == sizeof(Trailer));
  return file;
}

std::shared_ptr<SharedFile> SharedFile::from_descriptor(int descriptor) {
  struct stat status = {};
  Trailer trailer{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  const off_t bytes = status.st_size - static_cast<off_t>(sizeof trailer);
  if (pread(descriptor, &trailer, sizeof trailer, bytes) != sizeof trailer || trailer.magic != kMagic ||
      std::cmp_not_equal(trailer.bytes, bytes))
    return nullptr;
  std::shared_ptr<SharedFile> file(new SharedFile(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
  file->trailer_ = trailer;
  return file;
}

std::shared_ptr<SharedFile> SharedFile::from_name(const Name& name) {
  const std::string path = fmt::format("/proc/{}/fd/{}", name.process, name.descriptor);
  // By now the number may stand for something else, which must not be opened.
  std::error_code gone;
  if (!std::filesystem::read_symlink(path, gone).native().starts_with("/memfd:lockstep")) return nullptr;
  const SharedFile opened(open(path.c_str(), O_RDWR | O_CLOEXEC));
  std::shared_ptr<SharedFile> file = from_descriptor(opened.descriptor_);
  return file && file->trailer_.serial == name.serial ? file : nullptr;
}

SharedFile::Name SharedFile::name() const { return {getpid(), descriptor_, trailer_.serial}; }

int SharedFile::new_descriptor() const {
  const int copy = dup(descriptor_);
  expect(copy >= 0);
  return copy;
}

std::shared_ptr<std::byte> SharedFile::map() const {
  void* const pages = mmap(nullptr, size(), kUsable, MAP_SHARED, descriptor_, 0);
  expect(pages != MAP_FAILED);
  return {static_cast<std::byte*>(pages), [bytes = size()](std::byte* start) { munmap(start, bytes); }};
}

void SharedFile::map_at(abi::Range pages, uint64_t offset) const {
  expect(mmap(reinterpret_cast<void*>(abi::backing(pages.start)), pages.size, kUsable, MAP_SHARED | MAP_FIXED,
              descriptor_, static_cast<off_t>(offset)) != MAP_FAILED);
}

void SharedFile::take_over(abi::Range pages) const {
  const std::shared_ptr<std::byte> contents = map();
  const auto* const old = reinterpret_cast<const std::byte*>(abi::backing(pages.start));
  const uint64_t page = sysconf(_SC_PAGESIZE);
  for (uint64_t offset = 0; offset < pages.size; offset += page) {
    // A page of zeros goes on costing nothing.
    const std::byte* const from = old + offset;
    if (*from != std::byte{} || std::memcmp(from, from + 1, page - 1) != 0)
      std::memcpy(contents.get() + offset, from, page);
  }
  map_at(pages, 0);
}

}  // namespace lockstep
