// The commands that build an adapter, for each toolchain.
#pragma once

#include "adapter/subject.hpp"

namespace atomverify {

/// `other` is assembly, an object, a library or a linker script.
enum class Language : std::uint8_t { cxx, c, fortran, other };

/// By the file's name.
Language language_of(const std::string& file);

/// For every toolchain but OpenCL.
class Commands {
 public:
  /// Throws Error if the host's compiler is missing, and Unavailable if a device's is.
  Commands(AdapterOptions options, BuildTarget target);

  /// The adapter, then the other sources.
  [[nodiscard]] Command sources() const;

  /// The language in which it is compiled. Only a host toolchain tells C and Fortran apart.
  [[nodiscard]] Language language_for(const std::string& source) const;

  /// Whether the compiler preprocesses the source as C or C++.
  [[nodiscard]] bool is_c_family(const std::string& source) const;

  /// One for each pass of the compiler over the source.
  [[nodiscard]] std::vector<Command> preprocessing_options() const;
  [[nodiscard]] std::string dry_run_option() const;

  /// `step` is options such as -c and -o.
  [[nodiscard]] Command compile(const std::string& source, const Command& step) const;

  /// It compiles those of the inputs that are sources.
  [[nodiscard]] Command link(const Command& inputs, const Command& step) const;

  /// Prints the path of the compiler's own C++ runtime.
  [[nodiscard]] Command runtime_query() const;

  /// Has modules look there last for their libraries.
  void add_runtime_folder(const std::filesystem::path& folder) {
    runtime_folders_.push_back(folder);
  }

 private:
  [[nodiscard]] Command command(const Command& inputs, const Command& step, bool links) const;
  [[nodiscard]] Command instrumenting_options(const Command& inputs, Language language,
                                              bool links) const;
  [[nodiscard]] Command naming(const Command& inputs) const;

  AdapterOptions options_;
  BuildTarget target_;
  Toolchain toolchain_;
  Command compiler_;
  std::vector<std::string> runtime_folders_;
};

/// An object or a library, by its name.
bool is_linkable(const std::string& file);

/// Throws Unavailable if the backend's device compiler is not installed.
void require_toolchain(Backend backend);

/// By the host compiler's name. Only a module that it has built can tell for certain.
Instrumentation likely_instrumentation(const AdapterOptions& options);

/// What the device's own compiler gets for an OpenCL adapter.
Command opencl_arguments(const AdapterOptions& options, const BuildTarget& target);

/// The values of an option such as -I, whether attached to it or not.
std::vector<std::string> values_of(const Command& command, std::string_view option);

}  // namespace atomverify
