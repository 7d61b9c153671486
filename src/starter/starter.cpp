#include "starter/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>

#include "model/names.hpp"
#include "starter/declarations.hpp"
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

struct Guess {
  /// An adapter's line, such as `ops.add<int>(...);`.
  std::string line;
  /// Why it might not compile or not mean that. Empty if the guess is safe.
  std::string_view doubt;
};

using Words = std::vector<std::string>;

struct Meaning {
  Operation operation;
  bool returns_new = false;
  /// No word of the name is left unexplained, as "unless" is in atomic_add_unless.
  bool exact = false;
};

/// In lower case: `atomicCAS_block` gives atomic, cas and block. Digits are dropped.
Words words_of(std::string_view name) {
  Words words(1);
  bool after_lower = false;
  for (const unsigned char character : name) {
    if (std::isalpha(character) == 0 || (after_lower && std::isupper(character) != 0)) {
      words.emplace_back();
    }
    if (std::isalpha(character) != 0) {
      words.back() += static_cast<char>(std::tolower(character));
    }
    after_lower = std::islower(character) != 0;
  }
  std::erase(words, "");
  return words;
}

bool has_any(const Words& words, const std::set<std::string_view>& wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return wanted.contains(word); });
}

std::optional<Operation> operation_called(const std::string& stem) {
  using enum Operation;
  static const std::map<std::string_view, Operation> synonyms{{"and", bit_and},
                                                              {"or", bit_or},
                                                              {"xor", bit_xor},
                                                              {"subtract", sub},
                                                              {"increment", inc},
                                                              {"decrement", dec},
                                                              {"exchange", exch},
                                                              {"swap", exch},
                                                              {"xchg", exch},
                                                              {"cmpxchg", cas},
                                                              {"compare_exchange", cas},
                                                              {"compare_swap", cas},
                                                              {"compare_exchange_weak", cas_weak}};
  const auto synonym = synonyms.find(stem);
  return synonym != synonyms.end() ? synonym->second : named<Operation>(stem);
}

std::optional<Meaning> meaning_of(Words words) {
  static const std::set<std::string_view> filler{
      "fetch", "strong", "relaxed", "int", "uint", "long", "float", "double", "i", "u", "f"};
  // What comes before "atomic" is the library's prefix.
  if (const auto atomic = std::ranges::find(words, "atomic"); atomic != words.end()) {
    words.erase(words.begin(), atomic + 1);
  }
  const bool returns_new = !words.empty() && words.back() == "fetch";
  std::erase_if(words, [](const std::string& word) { return filler.contains(word); });
  if (const auto link = std::ranges::find(words, "and"); words.size() > 1 && link != words.end()) {
    words.erase(link);
  }
  // The longest run of words that names an operation, so that compare_exchange is no exchange.
  for (std::size_t length = std::min<std::size_t>(words.size(), 3); length > 0; --length) {
    for (auto first = words.begin(); words.end() - first >= static_cast<int>(length); ++first) {
      const auto last = first + static_cast<int>(length);
      if (const auto operation = operation_called(fmt::format("{}", fmt::join(first, last, "_")))) {
        return Meaning{*operation, returns_new, length == words.size()};
      }
    }
  }
  return std::nullopt;
}

bool is_builtin(std::string_view type) {
  static const std::set<std::string_view> integer_words{
      "signed", "unsigned", "char", "short", "int", "long", "std", "uint", "size", "t"};
  return type == "float" || type == "double" ||
         (!type.empty() && type.find_first_of("*&<[(ABCDEFGHIJKLMNOPQRSTUVWXYZ") == type.npos &&
          type.find("128") == type.npos &&
          std::ranges::all_of(words_of(type), [](const std::string& word) {
            return integer_words.contains(word);
          }));
}

/// What to list for the first parameter's type; nothing if it is no number, or cannot be deduced.
std::optional<std::string> type_to_list(const Declaration& function) {
  if (function.parameters.empty()) {
    return std::nullopt;
  }
  const std::string& type = function.parameters.front().type;
  if (function.template_parameters == Words{type}) {
    return "int";
  }
  return function.template_parameters.empty() && is_builtin(type) ? std::optional(type)
                                                                  : std::nullopt;
}

Passing passing_at(const Declaration& function, std::size_t position) {
  return position < function.parameters.size() ? function.parameters[position].passing
                                               : Passing::value;
}

bool has_usual_parameters(const Declaration& function, Operation operation) {
  const std::vector<Parameter>& parameters = function.parameters;
  if (std::ssize(parameters) != 1 + operand_count(operation) ||
      parameters.front().passing == Passing::value) {
    return false;
  }
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    const bool is_updated = is_cas(operation) && i == 1 && function.returns_bool;
    if (parameters[i].type != parameters.front().type ||
        (parameters[i].passing == Passing::pointer && !is_updated)) {
      return false;
    }
  }
  return !function.returns_bool || is_cas(operation);
}

std::string_view doubt_about(const Declaration& function, const Meaning& meaning) {
  switch (function.reach) {
    case Reach::macro: return "a macro";
    case Reach::member: return "a member of a class";
    case Reach::conditional: return "under an #if";
    case Reach::free: break;
  }
  if (has_any(words_of(function.scope), {"detail", "details", "impl", "internal"})) {
    return "in a private namespace";
  }
  if (!meaning.exact) {
    return "the name says more than the operation";
  }
  if (!has_usual_parameters(function, meaning.operation)) {
    return "its parameters or result are not the usual ones";
  }
  return type_to_list(function) ? "" : "its type or template arguments are not known";
}

std::string lambda_for(const Declaration& function, Operation operation) {
  const std::string call = function.scope + function.name +
                           (passing_at(function, 0) == Passing::reference ? "(*p" : "(p");
  if (is_cas(operation)) {
    return fmt::format(
        "[](auto* p, auto expected, auto desired) {{ return {}, {}expected, desired); }}", call,
        passing_at(function, 1) == Passing::pointer ? "&" : "");
  }
  return operand_count(operation) == 0
             ? fmt::format("[](auto* p) {{ return {}); }}", call)
             : fmt::format("[](auto* p, auto v) {{ return {}, v); }}", call);
}

/// Nothing if the name suggests no atomic operation.
std::optional<Guess> guess_for(const Declaration& function) {
  std::optional<Meaning> meaning = meaning_of(words_of(function.name));
  const bool sounds_atomic =
      has_any(words_of(function.scope + function.name),
              {"atomic", "atomics", "fetch", "interlocked", "exchange", "xchg"});
  if (!meaning || !(sounds_atomic || is_cas(meaning->operation))) {
    return std::nullopt;
  }
  Operation& operation = meaning->operation;
  // As in CUDA, an increment that takes an operand wraps at it.
  if (function.parameters.size() == 2 &&
      function.parameters[0].type == function.parameters[1].type) {
    operation = operation == Operation::inc   ? Operation::inc_wrap
                : operation == Operation::dec ? Operation::dec_wrap
                                              : operation;
  }
  return Guess{fmt::format("ops.{}<{}>({}{});", name_of(operation),
                           type_to_list(function).value_or("int"), lambda_for(function, operation),
                           meaning->returns_new ? ", atomverify::returns_new" : ""),
               doubt_about(function, *meaning)};
}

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
                                       "GPU ptx, cuda-emulated or hip-emulated."
                                     : ""));
}

}  // namespace atomverify
