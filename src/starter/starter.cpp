#include "starter/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "starter/guesses.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace starter {
namespace {

constexpr std::uintmax_t max_header_megabytes = 4;

constexpr std::string_view skeleton =
    R"(// An adapter for atomverify: one line for each operation that the library offers. Run it with
//   verify --adapter THIS-FILE -I INCLUDE-FOLDER{backend}
#include <atomverify/adapter.hpp>

#include "{header}"

// If the library must be set up first:
// ATOMVERIFY_SETUP {{ mylib::initialize(); }}

ATOMVERIFY_ADAPTER(ops) {{
{guesses}
  // List every type that an operation takes, as in ops.add<int, unsigned long, double>(...).
  // A lambda returns the old value, or nothing. If it returns the new value, pass
  // atomverify::returns_new after it. A CAS may return a bool instead: whether it swapped.
  //
  //   add sub mul min max exch bit_and bit_or bit_xor store   [](auto* p, auto v)
  //   inc dec load                                            [](auto* p)
  //   inc_wrap dec_wrap                                       [](auto* p, auto limit)
  //   cas cas_weak                                            [](auto* p, auto expected, auto desired)
}}
)";

constexpr std::string_view without_guesses =
    R"(  // There are no guesses: no name in this header suggests an atomic operation. A line looks like
  // ops.add<int>([](auto* p, auto v) { return mylib::fetch_add(p, v); });
)";

std::string guesses_text(std::string_view header_text) {
  std::vector<Guess> guesses;
  for (const Declaration& function : declarations_in(header_text)) {
    if (std::optional<Guess> guess = guess_for(function)) {
      guesses.push_back(std::move(*guess));
    }
  }
  if (guesses.empty()) {
    return std::string(without_guesses);
  }
  std::stable_partition(guesses.begin(), guesses.end(),
                        [](const Guess& guess) { return guess.doubt.empty(); });
  std::string text =
      "  // These are guesses from the names in the header. Check what each takes and returns:\n"
      "  // a wrong guess is reported as a violation.\n";
  std::set<std::string> listed;
  std::string_view last_doubt;
  for (const auto& [line, doubt] : guesses) {
    if (!listed.insert(line).second) {
      continue;
    }
    text += doubt == last_doubt ? "" : fmt::format("\n  // Doubtful, {}:\n", doubt);
    text += fmt::format("  {}{}\n", doubt.empty() ? "" : "// ", line);
    last_doubt = doubt;
  }
  return text;
}

}  // namespace
}  // namespace starter

std::string starter_adapter(const std::filesystem::path& header) {
  const std::string text = read_within(header, "the header", starter::max_header_megabytes);
  if (header.string().find_first_of("\"\r\n") != std::string::npos) {
    throw Error("cannot include {}: its path has a quote or a line break", header.string());
  }
  const bool for_device = text.find("__device__") != std::string::npos;
  return fmt::format(
      starter::skeleton, fmt::arg("header", header.string()),
      fmt::arg("guesses", starter::guesses_text(text)),
      fmt::arg("backend", for_device ? "\n// Device code needs --backend cuda or hip, or without a "
                                       "GPU cuda-emulated or hip-emulated."
                                     : ""));
}

}  // namespace atomverify
