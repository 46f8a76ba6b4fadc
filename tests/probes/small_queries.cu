// flags: -lcuda
// Questions about devices, contexts, kernels, streams, textures, pools and managed ranges.
#include <cuda.h>

#include <cctype>
#include <initializer_list>

#include "api_cases.h"

struct Wide { double a; char b; };
__global__ void mixed(char, Wide, short, int* out) { *out = 1; }
extern "C" __global__ void tiled(int* out) { __shared__ int tile[1000]; tile[threadIdx.x] = *out; __syncthreads(); *out = tile[999 - threadIdx.x]; }

void devices() {
  char id[32] = {}; int device = 9; size_t width = 0;
  cudaDeviceGetPCIBusId(id, sizeof id, 0);
  VALUE(cudaDeviceGetByPCIBusId(&device, id), "%d", device); SHOW(cudaDeviceGetByPCIBusId(&device, id + 5));
  for (char& c : id) c = tolower(c);
  SHOW(cudaDeviceGetByPCIBusId(&device, id)); id[10] = 0; SHOW(cudaDeviceGetByPCIBusId(&device, id));
  SHOW(cudaDeviceGetByPCIBusId(&device, "0fff:fe:1f.0")); SHOW(cudaDeviceGetByPCIBusId(&device, "nonsense")); SHOW(cudaDeviceGetByPCIBusId(&device, nullptr)); SHOW(cudaDeviceGetByPCIBusId(nullptr, id));
  int list[] = {0, 9};
  SHOW(cudaSetValidDevices(list, 1)); SHOW(cudaSetValidDevices(list + 1, 1)); SHOW(cudaSetValidDevices(nullptr, 0)); SHOW(cudaSetValidDevices(nullptr, 1)); SHOW(cudaSetValidDevices(list, -1));
  const cudaChannelFormatDesc one = cudaCreateChannelDesc<char>(), four = cudaCreateChannelDesc<float4>();
  VALUE(cudaDeviceGetTexture1DLinearMaxWidth(&width, &one, 0), "%zu", width); VALUE(cudaDeviceGetTexture1DLinearMaxWidth(&width, &four, 0), "%zu", width); SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&width, &one, 9));
  for (int channels = 1; channels < 4; ++channels) VALUE(cuDeviceGetTexture1DLinearMaxWidth(&width, CU_AD_FORMAT_FLOAT, channels, 0), "%zu", width);
  cudaFree(nullptr);
  CUsharedconfig banks; CUmoduleLoadingMode mode; unsigned flags; CUcontext context; CUevent event;
  VALUE(cuCtxGetSharedMemConfig(&banks), "%d", banks); SHOW(cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE)); VALUE(cuCtxGetSharedMemConfig(&banks), "%d", banks); SHOW(cuCtxSetSharedMemConfig((CUsharedconfig)3));
  SHOW(cuCtxResetPersistingL2Cache()); VALUE(cuModuleGetLoadingMode(&mode), "%d", mode);
  SHOW(cuCtxSetFlags(CU_CTX_SCHED_BLOCKING_SYNC)); VALUE(cuCtxGetFlags(&flags), "%u", flags); SHOW(cuCtxSetFlags(3)); SHOW(cuCtxSetFlags(1 << 20));
  cuCtxGetCurrent(&context); cuEventCreate(&event, 0);
  SHOW(cuCtxRecordEvent(context, event)); SHOW(cuCtxWaitEvent(context, event)); SHOW(cuEventSynchronize(event));
}

void kernels() {
  const char* name = ""; size_t offset = 0, size = 0;
  VALUE(cudaFuncGetName(&name, (const void*)mixed), "%s", name); VALUE(cudaFuncGetName(&name, (const void*)tiled), "%s", name); SHOW(cudaFuncGetName(&name, (const void*)devices)); SHOW(cudaFuncGetName(nullptr, (const void*)tiled));
  for (int i = 0; i < 5; ++i) VALUE(cudaFuncGetParamInfo((const void*)mixed, i, &offset, &size), "%zu %zu", offset, size);
  SHOW(cudaFuncGetParamInfo((const void*)mixed, 0, &offset, nullptr)); SHOW(cudaFuncGetParamInfo((const void*)mixed, 0, nullptr, &size));
  cudaKernel_t kernel; int* out; cudaMalloc(&out, 4); cudaMemset(out, 0, 4);
  SHOW(cudaGetKernel(&kernel, (const void*)mixed));
  char a = 0; Wide b = {}; short c = 0; void* arguments[] = {&a, &b, &c, &out};
  SHOW(cudaLaunchKernel((const void*)kernel, 1, 1, arguments, 0, 0)); SHOW(word_at(out)); SHOW(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr)); VALUE(cuKernelGetName(&name, kernel), "%s", name); SHOW(cudaGetKernel(&kernel, (const void*)devices));
  for (const bool opted_in : {false, true}) {
    if (opted_in) cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
    for (int threads : {32, 1024}) {
      printf("%d threads:", threads);
      for (int blocks : {1, 2, 3, 5, 7, 16, 32, 33, 0}) { size = 1; const int status = cudaOccupancyAvailableDynamicSMemPerBlock(&size, (const void*)tiled, blocks, threads); printf(" %d/%zu", status, size); }
      puts("");
    }
  }
  VALUE(cudaOccupancyAvailableDynamicSMemPerBlock(&size, mixed, 8, 128), "%zu", size); SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&size, mixed, 1, 0)); SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&size, mixed, 1, 2048));
  CUfunction function; CUfunctionLoadingState state; CUmodule module; CUfunction all[3] = {};
  cudaGetFuncBySymbol(&function, (const void*)mixed);
  VALUE(cuFuncIsLoaded(&state, function), "%d", state); SHOW(cuFuncSetSharedMemConfig(function, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
  cuModuleLoadData(&module, ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry one() { ret; }\n.visible .entry two() { ret; }\n");
  SHOW(cuModuleEnumerateFunctions(all, 2, module)); cuModuleGetFunction(&function, module, "two"); SHOW((all[0] == function) + (all[1] == function)); SHOW(cuModuleEnumerateFunctions(all, 1, module)); SHOW(cuModuleEnumerateFunctions(all, 3, module)); SHOW(cuModuleEnumerateFunctions(nullptr, 2, module));

  cudaStream_t s, t; cudaStreamCreateWithPriority(&s, 0, -1); cudaStreamCreate(&t);
  cudaLaunchAttributeValue v;
  for (int id = 0; id < 18; ++id) { memset(&v, 0, sizeof v); const int status = cudaStreamGetAttribute(s, (cudaLaunchAttributeID)id, &v); printf("%d:%d/%x ", id, status, *(unsigned*)&v); }
  puts("");
  memset(&v, 0, sizeof v); v.accessPolicyWindow = {out, 4, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  SHOW(cudaStreamSetAttribute(s, cudaLaunchAttributeAccessPolicyWindow, &v)); v.syncPolicy = cudaSyncPolicyYield; SHOW(cudaStreamSetAttribute(s, cudaLaunchAttributeSynchronizationPolicy, &v)); SHOW(cudaStreamCopyAttributes(t, s));
  VALUE(cudaStreamGetAttribute(t, cudaLaunchAttributeAccessPolicyWindow, &v), "%d %g %d %d", v.accessPolicyWindow.base_ptr == out, v.accessPolicyWindow.hitRatio, v.accessPolicyWindow.hitProp, v.accessPolicyWindow.missProp);
  VALUE(cudaStreamGetAttribute(t, cudaLaunchAttributeSynchronizationPolicy, &v), "%d", v.syncPolicy); VALUE(cudaStreamGetAttribute(t, cudaLaunchAttributePriority, &v), "%d", v.priority);
}

void textures_and_pools() {
  const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<uchar4>(), floats = cudaCreateChannelDesc<float>();
  for (const auto& format : {bytes, floats}) for (const auto mode : {cudaReadModeElementType, cudaReadModeNormalizedFloat}) {
    cudaResourceDesc resource = {}; cudaTextureDesc t = {}; cudaTextureObject_t object; cudaResourceViewDesc view;
    cudaMallocArray(&resource.res.array.array, &format, 8, 8);
    t.addressMode[0] = cudaAddressModeMirror; t.addressMode[1] = cudaAddressModeBorder; t.readMode = mode; t.normalizedCoords = 1; t.borderColor[1] = 0.5f; t.maxAnisotropy = 2; t.mipmapLevelBias = 1; t.maxMipmapLevelClamp = 3;
    if (cudaCreateTextureObject(&object, &resource, &t, nullptr)) continue;
    t = {};
    VALUE(cudaGetTextureObjectTextureDesc(&t, object), "%d %d %d, filter %d, read %d, normalized %d, %g %u %g %g", t.addressMode[0], t.addressMode[1], t.addressMode[2], t.filterMode, t.readMode, t.normalizedCoords, t.borderColor[1], t.maxAnisotropy, t.mipmapLevelBias, t.maxMipmapLevelClamp);
    SHOW(cudaGetTextureObjectResourceViewDesc(&view, object)); SHOW(cudaGetTextureObjectTextureDesc(nullptr, object));
    CUDA_ARRAY_DESCRIPTOR flat; VALUE(cuArrayGetDescriptor(&flat, (CUarray)resource.res.array.array), "%zu %zu %d %u", flat.Width, flat.Height, flat.Format, flat.NumChannels);
  }
  cudaMemPool_t pool, other; cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemLocation here = {cudaMemLocationTypeDevice, 0}, nowhere = {cudaMemLocationTypeDevice, 9}, host = {cudaMemLocationTypeHost, 0};
  cudaMemAccessFlags rights;
  VALUE(cudaMemPoolGetAccess(&rights, pool, &here), "%d", rights); SHOW(cudaMemPoolGetAccess(&rights, pool, &nowhere)); SHOW(cudaMemPoolGetAccess(&rights, pool, &host));
  for (int flags : {3, 1, 0, 2}) { const cudaMemAccessDesc access = {here, (cudaMemAccessFlags)flags}; VALUE(cudaMemPoolSetAccess(pool, &access, 1), "flags %d", flags); }
  const cudaMemAccessDesc far = {nowhere, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolSetAccess(pool, &far, 1)); SHOW(cudaMemPoolSetAccess(pool, &far, 0));
  VALUE(cudaMemGetDefaultMemPool(&other, &here, cudaMemAllocationTypePinned), "%d", other == pool); SHOW(cudaMemGetDefaultMemPool(&other, &nowhere, cudaMemAllocationTypePinned)); SHOW(cudaMemGetMemPool(&other, &here, cudaMemAllocationTypeInvalid));
  cudaMemPoolProps properties = {}; properties.allocType = cudaMemAllocationTypePinned; properties.location = here; cudaMemPoolCreate(&pool, &properties);
  SHOW(cudaMemSetMemPool(&here, cudaMemAllocationTypePinned, pool)); VALUE(cudaMemGetMemPool(&other, &here, cudaMemAllocationTypePinned), "%d", other == pool); VALUE(cudaDeviceGetMemPool(&other, 0), "%d", other == pool);
  void* memory; cudaMalloc(&memory, 64); unsigned on = 1, got = 9;
  VALUE(cuPointerGetAttribute(&got, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)memory), "%u", got & 255); SHOW(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)memory));
  VALUE(cuPointerGetAttribute(&got, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)memory), "%u", got & 255); SHOW(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_IS_MANAGED, (CUdeviceptr)memory)); SHOW(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)&on));
}

void ranges() {
  const size_t M = 2 << 20; char *m, *plain; cudaMallocManaged(&m, 4 * M); cudaMalloc(&plain, 64);
  const cudaMemLocation here = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};
  const auto show = [&](const char* name, char* start, size_t bytes) {
    printf("%s:", name);
    for (int attribute = 1; attribute <= 8; ++attribute) { int value = 99; const int status = cudaMemRangeGetAttribute(&value, 4, (cudaMemRangeAttribute)attribute, start, bytes); printf(status ? " error %d" : " %d", status ? status : value); }
    puts("");
  };
  show("new", m, M);
  cudaMemAdvise(m, M, cudaMemAdviseSetReadMostly, here); cudaMemAdvise(m, 2 * M, cudaMemAdviseSetPreferredLocation, here); cudaMemAdvise(m + M, M, cudaMemAdviseSetAccessedBy, here); cudaMemPrefetchAsync(m, 3 * M, here, 0, 0);
  show("first", m, M); show("second", m + M, M); show("both", m, 2 * M); show("all", m, 4 * M); show("one byte", m + 5, 1);
  cudaMemAdvise(m, M, cudaMemAdviseUnsetReadMostly, here); cudaMemAdvise(m, M, cudaMemAdviseSetPreferredLocation, host); cudaMemAdvise(m + M, M, cudaMemAdviseUnsetPreferredLocation, here); cudaMemAdvise(m, 2 * M, cudaMemAdviseSetAccessedBy, host); cudaMemPrefetchAsync(m, M, host, 0, 0);
  show("first", m, M); show("second", m + M, M);
  cudaMemAdvise(m + 3 * M + 10, 1, cudaMemAdviseSetReadMostly, here); show("the page of one byte", m + 3 * M, 4096); show("and a byte more", m + 3 * M, 4097);
  int users[3] = {9, 9, 9}, value = 9;
  VALUE(cudaMemRangeGetAttribute(users, 12, cudaMemRangeAttributeAccessedBy, m + M, M), "%d %d %d", users[0], users[1], users[2]);
  SHOW(cudaMemRangeGetAttribute(users, 6, cudaMemRangeAttributeAccessedBy, m, M)); SHOW(cudaMemRangeGetAttribute(users, 8, cudaMemRangeAttributeReadMostly, m, M)); SHOW(cudaMemRangeGetAttribute(users, 4, cudaMemRangeAttributeReadMostly, m, 0));
  SHOW(cudaMemRangeGetAttribute(users, 4, cudaMemRangeAttributeReadMostly, m, 5 * M)); SHOW(cudaMemRangeGetAttribute(users, 4, cudaMemRangeAttributeReadMostly, plain, 4)); SHOW(cudaMemRangeGetAttribute(users, 4, (cudaMemRangeAttribute)9, m, 4)); SHOW(cudaMemRangeGetAttribute(nullptr, 4, cudaMemRangeAttributeReadMostly, m, 4));
  void* data[] = {&value, users}; size_t sizes[] = {4, 4}; cudaMemRangeAttribute which[] = {cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeLastPrefetchLocation};
  VALUE(cudaMemRangeGetAttributes(data, sizes, which, 2, m + M, M), "%d %d", value, users[0]); SHOW(cudaMemRangeGetAttributes(data, sizes, which, 0, m, M));
}

int main() { SECTION(devices); SECTION(kernels); SECTION(textures_and_pools); SECTION(ranges); }
