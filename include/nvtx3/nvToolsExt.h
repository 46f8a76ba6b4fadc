/* NVTX marks are for a profiler that attaches to the program. With none attached they do nothing, as here. Plain C. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN = 0,
  NVTX_MESSAGE_TYPE_ASCII = 1,
  NVTX_MESSAGE_TYPE_UNICODE = 2,
  NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN = 0,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
  NVTX_PAYLOAD_TYPE_INT64 = 2,
  NVTX_PAYLOAD_TYPE_DOUBLE = 3,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
  NVTX_PAYLOAD_TYPE_INT32 = 5,
  NVTX_PAYLOAD_TYPE_FLOAT = 6
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define __LOCKSTEP_NVTX(Result, value, name, ...) \
  static __inline__ Result name(__VA_ARGS__) { return (Result)(value); }
#define __LOCKSTEP_UNUSED __attribute__((unused))
#define __LOCKSTEP_NVTX_TEXT(Result, value, name, ...)                                       \
  __LOCKSTEP_NVTX(Result, value, name##A, ##__VA_ARGS__, const char* text __LOCKSTEP_UNUSED) \
  __LOCKSTEP_NVTX(Result, value, name##W, ##__VA_ARGS__, const wchar_t* text __LOCKSTEP_UNUSED)
#define __LOCKSTEP_NVTX_DOMAIN nvtxDomainHandle_t domain __LOCKSTEP_UNUSED
#define __LOCKSTEP_NVTX_EVENT(Result, value, name)                                                     \
  __LOCKSTEP_NVTX_TEXT(Result, value, nvtx##name)                                                      \
  __LOCKSTEP_NVTX(Result, value, nvtx##name##Ex, const nvtxEventAttributes_t* event __LOCKSTEP_UNUSED) \
  __LOCKSTEP_NVTX(Result, value, nvtxDomain##name##Ex, __LOCKSTEP_NVTX_DOMAIN,                         \
                  const nvtxEventAttributes_t* event __LOCKSTEP_UNUSED)

__LOCKSTEP_NVTX_EVENT(void, 0, Mark)
__LOCKSTEP_NVTX_EVENT(int, NVTX_NO_PUSH_POP_TRACKING, RangePush)
__LOCKSTEP_NVTX_EVENT(nvtxRangeId_t, 0, RangeStart)
__LOCKSTEP_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, nvtxRangePop, void)
__LOCKSTEP_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainRangePop, __LOCKSTEP_NVTX_DOMAIN)
__LOCKSTEP_NVTX(void, 0, nvtxRangeEnd, nvtxRangeId_t range __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX(void, 0, nvtxDomainRangeEnd, __LOCKSTEP_NVTX_DOMAIN, nvtxRangeId_t range __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX(void, 0, nvtxDomainDestroy, __LOCKSTEP_NVTX_DOMAIN)
__LOCKSTEP_NVTX(void, 0, nvtxInitialize, const void* reserved __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX_TEXT(nvtxDomainHandle_t, 0, nvtxDomainCreate)
__LOCKSTEP_NVTX_TEXT(nvtxStringHandle_t, 0, nvtxDomainRegisterString, __LOCKSTEP_NVTX_DOMAIN)
__LOCKSTEP_NVTX_TEXT(void, 0, nvtxNameCategory, uint32_t category __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX_TEXT(void, 0, nvtxDomainNameCategory, __LOCKSTEP_NVTX_DOMAIN, uint32_t category __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX_TEXT(void, 0, nvtxNameOsThread, uint32_t thread __LOCKSTEP_UNUSED)

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
