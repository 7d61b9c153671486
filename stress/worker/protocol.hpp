// The worker reads one plan and writes events, each a line of JSON. Both ends are of one build, so
// the format is private.
#pragma once

#include <string>
#include <string_view>

#include "engines/plan.hpp"

namespace atomverify {

std::string encode(const Plan& plan);
std::string encode(const Event& event);

Plan decode_plan(std::string_view line);
Event decode_event(std::string_view line);

}  // namespace atomverify
