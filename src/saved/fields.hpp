// Reads the fields of a report. A report holds only those that apply to its run.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "system/verdict.hpp"

namespace atomverify::saved {

using Json = nlohmann::json;

/// Throws Error if the object's `verdict` is none of ours.
Verdict verdict_of(const Json& json);

/// Bytes that are no UTF-8 become U+FFFD.
Json parse_report(const std::string& report_json);

/// Empty if the field is missing.
const Json::array_t& list_at(const Json& json, const char* field);
std::string text_at(const Json& json, const char* field);
std::uint64_t count_at(const Json& json, const char* field);

/// Appends the items that the list in `field` does not hold yet.
void unite_at(Json& json, const char* field, const Json::array_t& items);

/// Spells out the control characters other than tab and newline, and whatever else XML forbids.
std::string printable(std::string_view text);

/// Printable, with a space for each newline.
std::string one_line(std::string_view text);

}  // namespace atomverify::saved
