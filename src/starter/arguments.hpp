// What to pass for a parameter that is neither the cell nor an operand.
//
// One thread cannot tell a right choice from a wrong one, so each is the one that promises most:
// the strongest order, the whole device, and a policy for the backend that does not call itself
// serial.
#pragma once

#include <optional>

#include "starter/declarations.hpp"

namespace atomverify::starter {

/// A `context` is an object that only the library's launcher can make.
enum class Role : std::uint8_t { data, order, scope, policy, weakness, context };

struct Argument {
  std::string text;
  /// Lower is better.
  int rank = 0;
};

class Arguments {
 public:
  explicit Arguments(const Declarations& declarations);

  /// By its name and type. A struct is a policy if some atomic function takes it as a tag.
  [[nodiscard]] Role role_of(const Parameter& parameter) const;

  /// For a parameter of the given type, or of a macro if that is empty.
  [[nodiscard]] std::optional<Argument> value_for(Role role, const std::string& type) const;

  /// For a template parameter of a function in `scope`.
  [[nodiscard]] std::optional<Argument> type_for(Role role, const std::string& scope) const;

 private:
  /// Nothing if the name does not suit the role.
  [[nodiscard]] std::optional<int> rank_of(Role role, const std::string& name) const;

  const Declarations& declarations_;
  std::set<std::string> tags_;
  /// The words that a policy for this backend might have, the best first.
  std::vector<std::string> policy_words_;
};

}  // namespace atomverify::starter
