// Builds an OpenCL adapter with the device's own compiler.
#pragma once

#include <CL/opencl.hpp>
#include <string>
#include <vector>

namespace atomverify {

/// Throws detail::DeviceError: with the compiler's log, or as unavailable if the adapter has an
/// `#error "ATOMVERIFY_UNAVAILABLE: why"`.
cl::Program build_program(const cl::Context& context, const std::string& path,
                          const std::vector<std::string>& arguments);

}  // namespace atomverify
