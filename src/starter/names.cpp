#include "starter/names.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace atomverify::starter {
namespace {

struct Phrase {
  Words words;
  Operation operation;
  bool is_unmistakable = false;
};

/// Without "and". The first that a name holds is its operation, so compare_exchange is no exchange.
std::vector<Phrase> all_phrases() {
  std::vector<Phrase> phrases;
  const auto add = [&](Operation operation, bool is_unmistakable, const Words& spellings) {
    for (const std::string& spelling : spellings) {
      phrases.push_back({words_of(spelling), operation, is_unmistakable});
    }
  };
  add(Operation::cas, true,
      {"compare exchange", "compare swap", "compare set", "compare store", "cmp xchg", "cmp exch",
       "cmp set", "cmp swap", "cmpxchg", "cmpxch", "cmpset", "fcmpset", "cas"});
  add(Operation::add, true, {"exchange add", "xadd", "faa", "fetchadd"});
  add(Operation::exch, true, {"xchg", "fas"});
  add(Operation::add, false, {"add"});
  add(Operation::sub, false, {"sub", "subtract"});
  add(Operation::mul, false, {"mul", "multiply"});
  add(Operation::min, false, {"min", "minimum"});
  add(Operation::max, false, {"max", "maximum"});
  add(Operation::bit_or, false, {"bit or", "or", "ior"});
  add(Operation::bit_xor, false, {"bit xor", "xor"});
  add(Operation::inc, false, {"inc", "incr", "increment"});
  add(Operation::dec, false, {"dec", "decr", "decrement"});
  add(Operation::exch, false, {"exchange", "exch", "swap"});
  add(Operation::load, false, {"load"});
  add(Operation::store, false, {"store", "set"});
  add(Operation::bit_and, false, {"bit and", "and"});
  add(Operation::store, false, {"write"});
  add(Operation::load, false, {"read", "get", "fetch"});
  return phrases;
}

/// Removes the words that name a type, and returns its size if they tell it.
int take_type(Words& words) {
  static const std::map<std::string, int> sizes{
      {"8", 1},       {"16", 2},     {"32", 4},       {"64", 8},     {"char", 1},    {"uchar", 1},
      {"byte", 1},    {"short", 2},  {"ushort", 2},   {"int", 4},    {"uint", 4},    {"float", 4},
      {"long", 8},    {"ulong", 8},  {"llong", 8},    {"ullong", 8}, {"ll", 8},      {"ull", 8},
      {"double", 8},  {"size", 8},   {"ssize", 8},    {"intptr", 8}, {"uintptr", 8}, {"ptr", 8},
      {"pointer", 8}, {"signed", 0}, {"unsigned", 0}, {"i", 0},      {"u", 0},       {"f", 0},
      {"d", 0},       {"s", 0},      {"l", 0},        {"ul", 0},     {"t", 0},       {"real", 0}};
  int size = 0;
  std::erase_if(words, [&](const std::string& word) {
    const auto known = sizes.find(word);
    size = known == sizes.end() || known->second == 0 ? size : known->second;
    return known != sizes.end();
  });
  return size;
}

bool means_atomic(const std::string& word) {
  return (word.find("atomic") != std::string::npos && word != "nonatomic") || word == "atom" ||
         word == "interlocked";
}

/// Where the phrase stands among the words; an "and" may come between two of its own.
std::optional<std::pair<Words::const_iterator, Words::const_iterator>> find_phrase(
    const Words& words, const Words& phrase) {
  for (auto first = words.begin(); first != words.end(); ++first) {
    auto last = first;
    std::size_t matched = 0;
    while (matched < phrase.size() && last != words.end() &&
           (*last == phrase[matched] || (matched > 0 && *last == "and"))) {
      matched += *last++ == phrase[matched] ? 1 : 0;
    }
    if (matched == phrase.size()) {
      return std::pair(first, last);
    }
  }
  return std::nullopt;
}

/// Of a name with these words before and after its operation.
Meaning meaning_around(const Phrase& phrase, Words before, const Words& after) {
  static const Vocabulary links{"atomic", "atomics", "atom", "interlocked", "and",    "fetch",
                                "get",    "return",  "nv",   "strong",      "weak",   "explicit",
                                "n",      "val",     "bool", "bitwise",     "opaque", "mod",
                                "wrap",   "1",       "no",   "ret",         "noret",  "void"};
  static const Vocabulary orders{"relaxed", "acquire", "release", "acq",  "rel",
                                 "seq",     "cst",     "full",    "read", "write",
                                 "dd",      "consume", "barrier", "mb"};
  Meaning meaning{.operation = phrase.operation};
  if (has_any(before, {"fetch", "get"})) {
    meaning.promised = Form::old_value;
  } else if (has_any(after, {"fetch", "get", "return", "nv"})) {
    meaning.promised = Form::new_value;
  }
  meaning.is_unmistakable =
      phrase.is_unmistakable || has_any(before, {"fetch"}) || has_any(after, {"fetch"});
  const auto own =
      std::ranges::find_if(before, [](const auto& word) { return links.contains(word); });
  for (auto word = before.begin(); word != own; ++word) {
    meaning.prefix += *word + "_";
  }
  before.erase(before.begin(), own);
  before.insert(before.end(), after.begin(), after.end());
  meaning.names_an_order = has_any(before, orders);
  meaning.says_more = std::ranges::any_of(before, [](const std::string& word) {
    return !links.contains(word) && !orders.contains(word);
  });
  if (meaning.operation == Operation::cas && has_any(before, {"weak"})) {
    meaning.operation = Operation::cas_weak;
  }
  return meaning;
}

}  // namespace

Words words_of(std::string_view name) {
  Words words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto at = [&](std::size_t index) -> int {
      return index < name.size() ? static_cast<unsigned char>(name[index]) : 0;
    };
    const bool starts_word =
        std::isupper(at(i)) != 0 && (std::islower(at(i - 1)) != 0 || std::islower(at(i + 1)) != 0);
    if (starts_word || std::isalnum(at(i)) == 0 ||
        (std::isdigit(at(i)) == 0) != (std::isdigit(at(i - 1)) == 0)) {
      words.emplace_back();
    }
    if (std::isalnum(at(i)) != 0) {
      words.back() += static_cast<char>(std::tolower(at(i)));
    }
  }
  std::erase(words, "");
  return words;
}

bool has_any(const Words& words, const Vocabulary& wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return wanted.contains(word); });
}

bool sounds_atomic(std::string_view name) {
  return std::ranges::any_of(words_of(name), means_atomic);
}

bool sounds_private(std::string_view name) {
  return name.starts_with("__") ||
         has_any(words_of(name), {"detail", "details", "impl", "internal", "private"});
}

bool disclaims_atomicity(std::string_view name) {
  const Words words = words_of(name);
  return (has_any(words, {"seq", "sequential"}) && !has_any(words, {"cst", "consistent"})) ||
         has_any(words, {"serial", "non", "nonatomic", "none", "unsafe", "plain", "racy", "single",
                         "unsynchronized", "unlocked", "caller", "block", "core", "workgroup"});
}

std::optional<Meaning> meaning_of(std::string_view name) {
  static const std::vector<Phrase> phrases = all_phrases();
  Words words = words_of(name);
  const int size = take_type(words);
  for (const Phrase& phrase : phrases) {
    if (const auto place = find_phrase(words, phrase.words)) {
      Meaning meaning = meaning_around(phrase, Words(words.cbegin(), place->first),
                                       Words(place->second, words.cend()));
      meaning.prefix.insert(0, name.substr(0, name.find_first_not_of('_')));
      meaning.is_unmistakable = meaning.is_unmistakable || sounds_atomic(name);
      meaning.size = size;
      return meaning;
    }
  }
  return std::nullopt;
}

}  // namespace atomverify::starter
