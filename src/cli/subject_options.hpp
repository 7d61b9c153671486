// The options that say what to test, and where.
#pragma once

#include "cli/typed_options.hpp"

namespace atomverify {

/// Sets the request's subjects, device and architecture, and checks that its backends and engines
/// suit them and each other. Under `--backend all` it drops the backends that do not.
void choose_configurations(const Typed& typed, Request& request);

}  // namespace atomverify
