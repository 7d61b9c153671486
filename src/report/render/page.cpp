#include <boost/algorithm/string/replace.hpp>

#include "page/assets.hpp"
#include "report/render/render.hpp"

namespace atomverify::doc {
namespace {

constexpr std::string_view style_slot = "{{style}}";
constexpr std::string_view report_slot = "{{report}}";
constexpr std::string_view script_slot = "{{script}}";

static_assert(assets::skeleton.find(style_slot) < assets::skeleton.find(report_slot) &&
                  assets::skeleton.find(report_slot) < assets::skeleton.find(script_slot) &&
                  assets::skeleton.find(script_slot) != std::string_view::npos,
              "page.html must hold the three slots in this order");

}  // namespace

std::string html_page(const Report& report) {
  std::string page;
  // Only the skeleton is searched, since a report may spell a slot's name.
  std::string_view rest = assets::skeleton;
  const auto fill = [&](std::string_view slot, std::string_view content) {
    const std::size_t start = rest.find(slot);
    page.append(rest.substr(0, start)).append(content);
    rest.remove_prefix(start + slot.size());
  };
  fill(style_slot, assets::style);
  // Without a `<`, nothing in it can end its script element or open a comment. JSON has that
  // character only inside strings, where the escape means the same.
  fill(report_slot, boost::replace_all_copy(json_text(report), "<", "\\u003c"));
  fill(script_slot, assets::script);
  page.append(rest);
  return page;
}

}  // namespace atomverify::doc
