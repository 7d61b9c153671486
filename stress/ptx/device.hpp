// An interpreted GPU, which the CUDA modules of this process reach through the stand-in runtime.
#pragma once

#include <exception>

#include "ptx/runtime/services.hpp"

namespace atomverify::ptx {

/// Only one may exist at a time.
class Device final : private Services {
 public:
  /// Told of a runtime call or an instruction that we lack, from within the module's code. It must
  /// not return, since the module would take our lack for its own failure. For a call, `caller` is
  /// the return address.
  using GiveUp = std::function<void(const std::string& what, const void* caller)>;

  /// `runtime` is the path of the stand-in.
  Device(const std::string& runtime, GiveUp give_up);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Loads a module that was linked to no CUDA runtime, and returns its handle for dlsym. Throws
  /// with the cause if it cannot.
  void* load(const std::string& module);

  /// Throws if a kernel that a module launched has failed, or its PTX was bad.
  void check() const;

  /// Null if no loaded module defines it.
  [[nodiscard]] const Function* function(std::string_view name) const;
  [[nodiscard]] Program& program() { return program_; }

  /// Runs a kernel of `program()` as the runtime would.
  CudaError run(const Function& kernel, const Grid& grid, const void* const* arguments);

 private:
  std::size_t add_binary(const void* wrapper) override;
  int architecture() override { return program_.architecture(); }
  std::optional<Symbol> variable(std::size_t binary, const char* name) override;
  CudaError launch(std::size_t binary, const char* name, const Grid& grid,
                   const void* const* arguments) override;
  Word allocate(Word size) override { return program_.memory().allocate({.size = size}); }
  bool release(Word address) override { return program_.memory().release(address); }
  const Allocation* allocation_at(Word address) override {
    return program_.memory().find(address, 1);
  }

  void bind_missing_functions(const void* within_module);
  template <std::size_t index>
  static void missing_function();

  Program program_;
  GiveUp give_up_;
  /// Those that loaded.
  std::vector<Image> images_;
  std::vector<void*> modules_;
  std::vector<std::string> missing_;
  std::exception_ptr failure_;
};

}  // namespace atomverify::ptx
