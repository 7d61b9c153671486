#include "saved/fields.hpp"

#include <algorithm>
#include <set>

#include "system/errors.hpp"

namespace atomverify::saved {

Verdict verdict_of(const Json& json) {
  const std::string name = json.at("verdict");
  const auto* row = std::ranges::find(verdict_names, name);
  if (row == verdict_names.end()) {
    throw Error("unknown verdict '{}'", name);
  }
  return static_cast<Verdict>(row - verdict_names.begin());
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

std::uint64_t count_at(const Json& json, const char* field) {
  return json.value(field, std::uint64_t{0});
}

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
