#include "page/page.hpp"

#include <string_view>

#include "page/assets.hpp"

namespace atomverify {
namespace {

constexpr std::string_view style_slot = "{{style}}";
constexpr std::string_view report_slot = "{{report}}";
constexpr std::string_view script_slot = "{{script}}";

static_assert(assets::skeleton.find(style_slot) < assets::skeleton.find(report_slot) &&
                  assets::skeleton.find(report_slot) < assets::skeleton.find(script_slot) &&
                  assets::skeleton.find(script_slot) != std::string_view::npos,
              "page.html must hold the three slots in this order");

/// The same JSON without a `<`, so that nothing in it can end its script element or open a comment.
/// JSON has that character only inside strings, where the escape means the same.
std::string inert(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char character : json) {
    if (character == '<') {
      text += "\\u003c";
    } else {
      text += character;
    }
  }
  return text;
}

}  // namespace

std::string html_page(const std::string& report_json) {
  std::string page;
  // Only the skeleton is searched, since a report may spell a slot's name.
  std::string_view rest = assets::skeleton;
  const auto fill = [&](std::string_view slot, std::string_view content) {
    const std::size_t start = rest.find(slot);
    page.append(rest.substr(0, start)).append(content);
    rest.remove_prefix(start + slot.size());
  };
  fill(style_slot, assets::style);
  fill(report_slot, inert(report_json));
  fill(script_slot, assets::script);
  page.append(rest);
  return page;
}

}  // namespace atomverify
