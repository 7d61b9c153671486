// What a function's name suggests.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atomverify/module/vocabulary.hpp"

namespace atomverify::starter {

using Words = std::vector<std::string>;
using Vocabulary = std::set<std::string, std::less<>>;

/// In lower case: `lib::atomicCAS_u32` gives lib, atomic, cas, u and 32.
Words words_of(std::string_view name);

bool has_any(const Words& words, const Vocabulary& wanted);

/// It has a word such as "atomic" or "interlocked".
bool sounds_atomic(std::string_view name);

/// It has a word such as "detail" or "impl".
bool sounds_private(std::string_view name);

/// It has a word such as "serial" or "unsafe", or names a scope narrower than a device.
bool disclaims_atomicity(std::string_view name);

struct Meaning {
  Operation operation{};
  /// What comes before, as ck_pr does in ck_pr_add_32. With the scope, it tells families apart.
  std::string prefix;
  /// `fetch_add` promises the old value, and `add_fetch` the new.
  std::optional<Form> promised;
  /// Only an atomic operation has such a name.
  bool is_unmistakable = false;
  /// A word is left unexplained, as "unless" is in atomic_add_unless.
  bool says_more = false;
  bool names_an_order = false;
  /// The size in bytes of the type that it names; 0 if none.
  int size = 0;
};

std::optional<Meaning> meaning_of(std::string_view name);

}  // namespace atomverify::starter
