// What the CUDA and HIP module and the OpenCL driver share on the host's side of abi.hpp.
#pragma once

#include <chrono>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "atomverify/device/abi.hpp"

namespace atomverify::detail {

/// A runtime throws this within itself. It crosses the module's boundary as a status.
struct DeviceError {
  DeviceState state;
  std::string message;
};

/// The number of the first device that `wanted` picks: by number, or by part of its name in any
/// letter case.
inline int pick_device(const std::string& wanted, const std::vector<std::string>& names) {
  const bool by_number = !wanted.empty() && wanted.find_first_not_of("0123456789") == wanted.npos;
  std::string choices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string number = std::to_string(i);
    if (by_number ? wanted == number : strcasestr(names[i].c_str(), wanted.c_str()) != nullptr) {
      return static_cast<int>(i);
    }
    choices += (i == 0 ? "" : ", ") + number + ' ' + names[i];
  }
  throw DeviceError{DeviceState::unavailable,
                    "no device '" + wanted + "'; choose from: " + choices};
}

class KernelTimer {
 public:
  void report(const DeviceLaunch& launch) const {
    if (launch.seconds != nullptr) {
      *launch.seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <class Runtime, auto member, class... Arguments>
DeviceStatus call_runtime(Runtime& runtime, Arguments... arguments) {
  static DeviceError last;
  try {
    (runtime.*member)(arguments...);
    return {DeviceState::ok, ""};
  } catch (const DeviceError& error) {
    last = error;
  } catch (const std::exception& error) {
    last = {DeviceState::failed, Runtime::describe(error)};
  }
  return {last.state, last.message.c_str()};
}

/// `Runtime` has a member for each of DeviceModule's, and describes any other exception. It is
/// never destroyed: at exit the vendor's library may have gone first.
template <class Runtime>
const DeviceModule* device_module() {
  static Runtime& runtime = *new Runtime;
  static const DeviceModule module{
      [](auto... all) { return call_runtime<Runtime, &Runtime::open>(runtime, all...); },
      [](auto... all) { return call_runtime<Runtime, &Runtime::start>(runtime, all...); },
      [](auto... all) { return call_runtime<Runtime, &Runtime::launch>(runtime, all...); }};
  return &module;
}

}  // namespace atomverify::detail
