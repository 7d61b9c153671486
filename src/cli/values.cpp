#include "cli/values.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <map>

namespace atomverify {

std::string normalised(const std::string& text) {
  return boost::to_lower_copy(boost::trim_copy(text));
}

std::vector<std::string> items_of(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::vector<std::string> parts;
    boost::split(parts, boost::trim_copy_if(normalised(list), boost::is_any_of(", ")),
                 boost::is_any_of(", "), boost::token_compress_on);
    items.insert(items.end(), parts.begin(), parts.end());
  }
  return items;
}

Seconds parse_duration(std::string_view option, const std::string& text) {
  static const std::map<std::string, double> units{{"", 1},   {"ms", 0.001}, {"s", 1},
                                                   {"m", 60}, {"min", 60},   {"h", 3600}};
  constexpr double longest = 365.0 * 24 * 3600;
  const std::string plain = normalised(text);
  double number = 0;
  const auto [rest, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  const auto unit = units.find(normalised(rest));
  if (error != std::errc() || unit == units.end() ||
      !(number >= 0 && number * unit->second <= longest)) {
    throw Error("{} takes a time such as 500ms, 5s, 2m or 1h, up to a year, not '{}'", option,
                text);
  }
  return Seconds(number * unit->second);
}

std::string parse_architecture(const std::string& text) {
  constexpr int oldest_sm = 30;
  std::string name = normalised(text);
  int sm = 0;
  if (name.starts_with("sm_")) {
    std::from_chars(name.data() + 3, name.data() + name.size(), sm);
  }
  const bool is_known = std::ranges::any_of(all_of<Backend>(), [&](Backend backend) {
    return backend->takes_architecture(name) && name != backend->architecture_prefix;
  });
  if (!is_known || (name.starts_with("sm_") && sm < oldest_sm)) {
    throw Error("unknown architecture '{}'; name one like sm_90, from sm_{} up, or like gfx90a",
                text, oldest_sm);
  }
  return name;
}

std::uint64_t parse_number(std::string_view option, const std::string& text, std::uint64_t least,
                           std::uint64_t most) {
  const std::string plain = normalised(text);
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error != std::errc() || *rest != '\0' || number < least || number > most) {
    throw Error("{} takes a whole number from {} to {}, not '{}'", option, least, most, text);
  }
  return number;
}

}  // namespace atomverify
