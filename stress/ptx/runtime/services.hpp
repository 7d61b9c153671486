// What the stand-in CUDA runtime asks of the program that loaded it.
#pragma once

#include <span>

#include "ptx/interpreter.hpp"

namespace atomverify::ptx {

/// The values of cudaError_t that we give.
enum class CudaError : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  invalid_symbol = 13,
  invalid_kernel = 98,
  invalid_device = 101,
  invalid_ptx = 218,
  illegal_address = 700,
  launch_timeout = 702,
  launch_failure = 719,
};

class Services {
 public:
  /// Takes what nvcc hands to __cudaRegisterFatBinary, and returns the binary's number.
  virtual std::size_t add_binary(const void* wrapper) = 0;
  /// 75 for sm_75.
  virtual int architecture() = 0;
  virtual std::optional<Symbol> variable(std::size_t binary, const char* name) = 0;
  /// Returns when the kernel has ended.
  virtual CudaError launch(std::size_t binary, const char* name, const Grid& grid,
                           const void* const* arguments) = 0;

  virtual Word allocate(Word size) = 0;
  virtual bool release(Word address) = 0;
  virtual const Allocation* allocation_at(Word address) = 0;

 protected:
  ~Services() = default;
};

/// The runtime exports it as `atomverify_attach_runtime`. It forgets all that it knew.
using AttachRuntime = void (*)(Services*);

}  // namespace atomverify::ptx
