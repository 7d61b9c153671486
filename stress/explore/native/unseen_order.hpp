// Whether a module has code that may order memory with no hook to tell of it. What a stale read
// shows in such a module is no proof.
#pragma once

#include <optional>
#include <string>

namespace atomverify {

/// For the loaded module that holds this address: such code, as "it calls f in libf.so".
std::optional<std::string> unseen_order_in(const void* within);

}  // namespace atomverify
