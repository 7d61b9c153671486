#pragma once

#include "campaign/result.hpp"

namespace atomverify {

/// The gate's command, narrowed to the witness.
Command command_to_repeat(const Request& request, const Result& result, const Finding& finding);

}  // namespace atomverify
