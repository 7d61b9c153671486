// The container in which nvcc puts device code into a module.
#pragma once

#include <string>
#include <vector>

namespace atomverify::ptx {

/// Takes what nvcc hands to __cudaRegisterFatBinary, and gives the PTX of each source file. A file
/// has none if it was built for real architectures only, or compressed. Throws BadPtx.
std::vector<std::string> ptx_in(const void* wrapper);

}  // namespace atomverify::ptx
