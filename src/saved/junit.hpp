#pragma once

#include <string>

namespace atomverify {

/// JUnit XML that has a failure or an error whenever the report does not pass.
std::string junit_text(const std::string& report_json);

}  // namespace atomverify
