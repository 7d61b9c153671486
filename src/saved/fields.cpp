#include "saved/fields.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "system/errors.hpp"

namespace atomverify::saved {
namespace {

struct VerdictRow {
  std::string_view name;
  int exit_code;
};

constexpr std::array<VerdictRow, 5> verdict_rows{
    {{"pass", 0}, {"inconclusive", 3}, {"unavailable", 4}, {"error", 2}, {"violation", 1}}};

}  // namespace

std::string_view name_of(Verdict verdict) {
  return verdict_rows.at(static_cast<std::size_t>(verdict)).name;
}

int exit_code_of(Verdict verdict) {
  return verdict_rows.at(static_cast<std::size_t>(verdict)).exit_code;
}

Verdict verdict_of(const Json& json) {
  const std::string name = json.at("verdict");
  const auto row = std::ranges::find(verdict_rows, name, &VerdictRow::name);
  if (row == verdict_rows.end()) {
    throw Error("unknown verdict '{}'", name);
  }
  return static_cast<Verdict>(row - verdict_rows.begin());
}

Json parse_report(const std::string& report_json) {
  // The library mends UTF-8 only when it writes, so the text makes a round trip as a string.
  const std::string quoted = Json(report_json).dump(-1, ' ', false, Json::error_handler_t::replace);
  return Json::parse(Json::parse(quoted).get<std::string>());
}

const Json::array_t& list_at(const Json& json, const char* field) {
  static const Json::array_t none;
  return json.contains(field) ? json.at(field).get_ref<const Json::array_t&>() : none;
}

std::string text_at(const Json& json, const char* field) { return json.value(field, ""); }

void unite_at(Json& json, const char* field, const Json::array_t& items) {
  std::set<std::string> held;
  for (const Json& item : list_at(json, field)) {
    held.insert(item.dump());
  }
  for (const Json& item : items) {
    if (held.insert(item.dump()).second) {
      json[field].push_back(item);
    }
  }
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
      result += "\uFFFD";
      text.remove_prefix(3);
      continue;
    }
    if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text.front();
    }
    text.remove_prefix(1);
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace atomverify::saved
