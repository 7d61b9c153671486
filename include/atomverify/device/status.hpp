// Lets a runtime throw within itself, and return a status across the module's boundary.
#pragma once

#include <cctype>
#include <chrono>
#include <exception>
#include <string>

#include "atomverify/device/abi.hpp"

namespace atomverify::detail {

struct DeviceError {
  DeviceState state;
  std::string message;
};

template <class Action>
DeviceStatus status_of(Action action) {
  static DeviceError last;
  try {
    action();
    return {DeviceState::ok, ""};
  } catch (const DeviceError& error) {
    last = error;
  } catch (const std::exception& error) {
    last = {DeviceState::failed, error.what()};
  }
  return {last.state, last.message.c_str()};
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

/// Whether `wanted`, a number or part of a name in any letter case, picks this device.
inline bool picks_device(std::string wanted, int number, std::string name) {
  if (wanted.find_first_not_of("0123456789") == std::string::npos) {
    return wanted.empty() || wanted == std::to_string(number);
  }
  for (std::string* text : {&wanted, &name}) {
    for (char& letter : *text) {
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
  }
  return name.find(wanted) != std::string::npos;
}

}  // namespace atomverify::detail
