// NVTX's C++ classes, on its C functions. With no profiler attached they do nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "nvToolsExt.h"

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0

namespace nvtx3 {
inline namespace v1 {

class domain {
 public:
  struct global {};

  domain(const domain&) = delete;
  domain& operator=(const domain&) = delete;

  /// `D` is `global`, or has a static `name`.
  template <class D = global>
  static const domain& get() noexcept {
    static const domain one(static_cast<D*>(nullptr));
    return one;
  }

  operator nvtxDomainHandle_t() const noexcept { return handle_; }

 private:
  explicit domain(global*) noexcept {}
  template <class D>
  explicit domain(D*) noexcept : handle_(create(D::name)) {}

  static nvtxDomainHandle_t create(const char* name) noexcept { return nvtxDomainCreateA(name); }
  static nvtxDomainHandle_t create(const wchar_t* name) noexcept { return nvtxDomainCreateW(name); }

  const nvtxDomainHandle_t handle_ = nullptr;
};

struct rgb {
  using component_type = uint8_t;

  constexpr rgb(component_type red, component_type green, component_type blue) noexcept
      : red(red), green(green), blue(blue) {}

  component_type red, green, blue;
};

struct argb final : rgb {
  constexpr argb(component_type alpha, component_type red, component_type green, component_type blue) noexcept
      : rgb(red, green, blue), alpha(alpha) {}

  component_type alpha;
};

class color {
 public:
  using value_type = uint32_t;

  constexpr explicit color(value_type value) noexcept : value_(value) {}
  constexpr color(argb parts) noexcept
      : value_(value_type{parts.alpha} << 24 | parts.red << 16 | parts.green << 8 | parts.blue) {}
  constexpr color(rgb parts) noexcept : color(argb(0xff, parts.red, parts.green, parts.blue)) {}

  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

 private:
  value_type value_;
};

class category {
 public:
  using id_type = uint32_t;

  constexpr explicit category(id_type id) noexcept : id_(id) {}
  constexpr id_type get_id() const noexcept { return id_; }

 private:
  id_type id_;
};

template <class D = domain::global>
class named_category_in final : public category {
 public:
  named_category_in(id_type id, const char* name) noexcept : category(id) {
    nvtxDomainNameCategoryA(domain::get<D>(), id, name);
  }
  named_category_in(id_type id, const wchar_t* name) noexcept : category(id) {
    nvtxDomainNameCategoryW(domain::get<D>(), id, name);
  }

  /// `C` has a static `id` and `name`.
  template <class C>
  static const named_category_in& get() noexcept {
    static const named_category_in one(C::id, C::name);
    return one;
  }
};
using named_category = named_category_in<>;

template <class D = domain::global>
class registered_string_in {
 public:
  explicit registered_string_in(const char* text) noexcept
      : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text)) {}
  explicit registered_string_in(const wchar_t* text) noexcept
      : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text)) {}
  template <class Character>
  explicit registered_string_in(const std::basic_string<Character>& text) noexcept
      : registered_string_in(text.c_str()) {}

  /// `M` has a static `message`.
  template <class M>
  static const registered_string_in& get() noexcept {
    static const registered_string_in one(M::message);
    return one;
  }

  nvtxStringHandle_t get_handle() const noexcept { return handle_; }

 private:
  nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

/// It does not own its text, so it takes no temporary string.
class message {
 public:
  using value_type = nvtxMessageValue_t;

  message(const char* text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII) { value_.ascii = text; }
  message(const wchar_t* text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) { value_.unicode = text; }
  message(nvtxStringHandle_t text) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) { value_.registered = text; }
  message(const std::string& text) noexcept : message(text.c_str()) {}
  message(const std::wstring& text) noexcept : message(text.c_str()) {}
  message(std::string&&) = delete;
  message(std::wstring&&) = delete;
  template <class D>
  message(const registered_string_in<D>& text) noexcept : message(text.get_handle()) {}
  message(nvtxMessageType_t type, const value_type& value) noexcept : type_(type), value_(value) {}

  value_type get_value() const noexcept { return value_; }
  nvtxMessageType_t get_type() const noexcept { return type_; }

 private:
  nvtxMessageType_t type_;
  value_type value_{};
};

class payload {
 public:
  using value_type = decltype(nvtxEventAttributes_t::payload);

  explicit payload(int64_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_INT64) { value_.llValue = value; }
  explicit payload(int32_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_INT32) { value_.iValue = value; }
  explicit payload(uint64_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT64) { value_.ullValue = value; }
  explicit payload(uint32_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT32) { value_.uiValue = value; }
  explicit payload(float value) noexcept : type_(NVTX_PAYLOAD_TYPE_FLOAT) { value_.fValue = value; }
  explicit payload(double value) noexcept : type_(NVTX_PAYLOAD_TYPE_DOUBLE) { value_.dValue = value; }
  payload(nvtxPayloadType_t type, const value_type& value) noexcept : type_(type), value_(value) {}

  value_type get_value() const noexcept { return value_; }
  nvtxPayloadType_t get_type() const noexcept { return type_; }

 private:
  nvtxPayloadType_t type_;
  value_type value_{};
};

/// Made of a message, a colour, a category and a payload, in any order. The first of a kind counts.
class event_attributes {
 public:
  using value_type = nvtxEventAttributes_t;

  event_attributes() noexcept {
    value_.version = NVTX_VERSION;
    value_.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  }

  template <class First, class... Rest>
  explicit event_attributes(const First& first, const Rest&... rest) noexcept : event_attributes(rest...) {
    set(first);
  }

  const value_type* get() const noexcept { return &value_; }

 private:
  void set(const category& part) noexcept { value_.category = part.get_id(); }
  void set(const color& part) noexcept {
    value_.colorType = part.get_type();
    value_.color = part.get_value();
  }
  void set(const payload& part) noexcept {
    value_.payloadType = part.get_type();
    value_.payload = part.get_value();
  }
  void set(const message& part) noexcept {
    value_.messageType = part.get_type();
    value_.message = part.get_value();
  }

  value_type value_{};
};

/// A range that nests with the others of its thread.
template <class D = domain::global>
class scoped_range_in {
 public:
  template <class... Parts>
  explicit scoped_range_in(const Parts&... parts) noexcept {
    nvtxDomainRangePushEx(domain::get<D>(), event_attributes(parts...).get());
  }
  scoped_range_in() noexcept : scoped_range_in(event_attributes()) {}
  scoped_range_in(const scoped_range_in&) = delete;
  scoped_range_in& operator=(const scoped_range_in&) = delete;
  ~scoped_range_in() { nvtxDomainRangePop(domain::get<D>()); }

  void* operator new(std::size_t) = delete;
};
using scoped_range = scoped_range_in<>;

class range_handle {
 public:
  using value_type = nvtxRangeId_t;

  constexpr range_handle(std::nullptr_t = nullptr) noexcept {}
  constexpr explicit range_handle(value_type id) noexcept : id_(id) {}

  constexpr value_type get_value() const noexcept { return id_; }
  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  friend constexpr bool operator==(range_handle a, range_handle b) noexcept { return a.id_ == b.id_; }
  friend constexpr bool operator!=(range_handle a, range_handle b) noexcept { return a.id_ != b.id_; }

 private:
  value_type id_ = 0;
};

template <class D = domain::global, class... Parts>
range_handle start_range_in(const Parts&... parts) noexcept {
  return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}

template <class... Parts>
range_handle start_range(const Parts&... parts) noexcept {
  return start_range_in<>(parts...);
}

template <class D = domain::global>
void end_range_in(range_handle range) noexcept {
  nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}

inline void end_range(range_handle range) noexcept { end_range_in<>(range); }

/// A range that may be moved, and may end on another thread.
template <class D = domain::global>
class unique_range_in {
 public:
  template <class... Parts>
  explicit unique_range_in(const Parts&... parts) noexcept : range_(start_range_in<D>(parts...)) {}
  unique_range_in() noexcept : unique_range_in(event_attributes()) {}

 private:
  struct Ender {
    using pointer = range_handle;
    void operator()(range_handle range) const noexcept { end_range_in<D>(range); }
  };

  std::unique_ptr<range_handle, Ender> range_;
};
using unique_range = unique_range_in<>;

template <class D = domain::global, class... Parts>
void mark_in(const Parts&... parts) noexcept {
  nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}

template <class... Parts>
void mark(const Parts&... parts) noexcept {
  mark_in<>(parts...);
}

}  // namespace v1
}  // namespace nvtx3

// A range over the rest of the function, with its name.
#define NVTX3_V1_FUNC_RANGE_IN(D) const ::nvtx3::v1::scoped_range_in<D> nvtx3_function_range(__func__)
#define NVTX3_V1_FUNC_RANGE() NVTX3_V1_FUNC_RANGE_IN(::nvtx3::v1::domain::global)
#define NVTX3_V1_FUNC_RANGE_IF_IN(D, condition)                                \
  const std::unique_ptr<::nvtx3::v1::unique_range_in<D>> nvtx3_function_range( \
      (condition) ? new ::nvtx3::v1::unique_range_in<D>(__func__) : nullptr)
#define NVTX3_V1_FUNC_RANGE_IF(condition) NVTX3_V1_FUNC_RANGE_IF_IN(::nvtx3::v1::domain::global, condition)

#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN
