// The harness's own operations, callable like a subject's.
#pragma once

#include "atomverify/module/abi.hpp"
#include "atomverify/module/controls.hpp"
#include "model/scenario.hpp"

namespace atomverify {

HostFunction control_function(Control control, const Step& step);

/// A plain store.
HostFunction bystander_function(ValueType type);

}  // namespace atomverify
