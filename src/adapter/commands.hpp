// The command that builds an adapter on each backend.
#pragma once

#include "adapter/subject.hpp"

namespace atomverify {

/// The files that a build writes into its scratch folder.
inline constexpr const char* module_file = "module.so";
inline constexpr const char* compiler_inputs_file = "compile.d";
inline constexpr const char* linker_inputs_file = "link.d";

/// For every backend but OpenCL. A host compiler lists its inputs on standard output instead of in
/// a file, which also works for several sources. Throws if the compiler is missing.
Command compile_command(const AdapterOptions& options, const BuildTarget& target,
                        const std::filesystem::path& scratch);

/// Throws Unavailable if the backend's device compiler is not installed.
void require_toolchain(Backend backend);

/// By the host compiler's name. Only a module that it has built can tell for certain.
Instrumentation likely_instrumentation(const AdapterOptions& options);

/// What the device's own compiler gets for an OpenCL adapter.
Command opencl_arguments(const AdapterOptions& options, const BuildTarget& target);

/// The values of an option such as -I, whether attached to it or not.
std::vector<std::string> values_of(const Command& command, std::string_view option);

}  // namespace atomverify
