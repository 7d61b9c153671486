#include "saved/report_file.hpp"

#include <nlohmann/json.hpp>

#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace {

constexpr std::uintmax_t max_report_megabytes = 64;
constexpr int max_report_depth = 64;

/// Copying, comparing and printing JSON all recurse, so depth is refused before parsing.
void require_shallow_json(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth >= 0; ++i) {
    const char character = text[i];
    if (character == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += character == '\\' ? 1 : 0;
    } else if (character == '[' || character == '{') {
      ++depth;
    } else if (character == ']' || character == '}') {
      --depth;
    }
    if (depth > max_report_depth) {
      throw Error("it is nested deeper than the limit of {} levels", max_report_depth);
    }
  }
}

void require_schema(const nlohmann::json& report) {
  if (!report.is_object() || !report.contains("schema") ||
      !report.at("schema").is_number_integer()) {
    throw Error("it has no schema number, so it is not a report of atomverify");
  }
  if (report.at("schema") != report_schema) {
    throw Error("it has schema {}, and this version reads {}", report.at("schema").dump(),
                report_schema);
  }
}

}  // namespace

nlohmann::json read_report(const std::filesystem::path& path) {
  const std::string text = read_within(path, "the report", max_report_megabytes);
  try {
    require_shallow_json(text);
    nlohmann::json report = nlohmann::json::parse(text);
    require_schema(report);
    return report;
  } catch (const std::exception& error) {
    refuse_report(path, error);
  }
}

void refuse_report(const std::filesystem::path& path, const std::exception& cause) {
  throw Error("cannot read the report {}: {:.300}", path.string(), cause.what());
}

}  // namespace atomverify
