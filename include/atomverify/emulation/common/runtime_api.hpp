// The part of the host API that error macros name and that sets up a lock table. Device memory is
// host memory, and nothing is ever pending.
#pragma once

#include "atomverify/emulation/common/system_headers.hpp"

/// `api` is cuda or hip.
// clang-format off
#define ATOMVERIFY_RUNTIME_API(api)                                                              \
  enum api##Error_t {                                                                            \
    api##Success = 0, api##ErrorMemoryAllocation = 2, api##ErrorNotReady = 600                   \
  };                                                                                             \
  enum api##MemcpyKind {                                                                         \
    api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost,                     \
    api##MemcpyDeviceToDevice, api##MemcpyDefault                                                \
  };                                                                                             \
  using api##Stream_t = struct api##EmulatedStream*;                                             \
  using api##Event_t = struct api##EmulatedEvent*;                                               \
                                                                                                 \
  inline const char* api##GetErrorString(api##Error_t error) {                                   \
    return error == api##Success ? "no error"                                                    \
           : error == api##ErrorNotReady ? "device not ready" : "out of memory";                 \
  }                                                                                              \
  inline api##Error_t api##GetLastError() { return api##Success; }                               \
  inline api##Error_t api##PeekAtLastError() { return api##Success; }                            \
  inline api##Error_t api##DeviceSynchronize() { return api##Success; }                          \
                                                                                                 \
  template <class T>                                                                             \
  api##Error_t api##Malloc(T** pointer, size_t bytes) {                                          \
    void* memory = nullptr;                                                                      \
    const bool failed = posix_memalign(&memory, 256, bytes) != 0;                                \
    *pointer = static_cast<T*>(memory);                                                          \
    return failed ? api##ErrorMemoryAllocation : api##Success;                                   \
  }                                                                                              \
  inline api##Error_t api##Free(void* memory) {                                                  \
    free(memory);                                                                                \
    return api##Success;                                                                         \
  }                                                                                              \
  inline api##Error_t api##Memset(void* to, int byte, size_t bytes) {                            \
    memset(to, byte, bytes);                                                                     \
    return api##Success;                                                                         \
  }                                                                                              \
  inline api##Error_t api##Memcpy(void* to, const void* from, size_t bytes, api##MemcpyKind) {   \
    memcpy(to, from, bytes);                                                                     \
    return api##Success;                                                                         \
  }                                                                                              \
  template <class T>                                                                             \
  api##Error_t api##MemcpyToSymbol(T& symbol, const void* from, size_t bytes, size_t offset = 0, \
                                   api##MemcpyKind kind = api##MemcpyHostToDevice) {             \
    return api##Memcpy(reinterpret_cast<char*>(&symbol) + offset, from, bytes, kind);            \
  }
// clang-format on
