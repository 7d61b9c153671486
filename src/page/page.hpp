// The report for a browser.
#pragma once

#include <string>

namespace atomverify {

/// One page that carries `report_json` and draws it. It loads nothing else, and whatever markup
/// the report's strings hold stays text.
std::string html_page(const std::string& report_json);

}  // namespace atomverify
