#include "starter/arguments.hpp"

#include <algorithm>

#include "starter/names.hpp"

namespace atomverify::starter {
namespace {

const std::map<Role, Vocabulary> role_words{
    {Role::order,
     {"order", "ordering", "memorder", "memmodel", "model", "mo", "semantics", "success",
      "failure"}},
    {Role::scope, {"scope", "hierarchy"}},
    {Role::policy, {"policy", "tag", "backend", "exec", "execution"}},
    {Role::weakness, {"weak"}},
    {Role::context, {"ctx", "context", "worker", "accelerator"}}};

std::string last_part(const std::string& name) { return name.substr(name.rfind(':') + 1); }

/// A header sees thousands of integer constants, so the name must leave no doubt.
bool may_stand_for(Role role, const std::string& constant) {
  const Words words = words_of(constant);
  return !constant.starts_with("std::") &&
         (role == Role::order ? has_any(words, {"cst", "seqcst", "relaxed"})
                              : role == Role::scope && has_any(words, role_words.at(role)));
}

void keep_better(std::optional<Argument>& best, const std::string& name, std::optional<int> rank) {
  if (rank && (!best || std::pair(*rank, name.size()) < std::pair(best->rank, best->text.size()))) {
    best = Argument{name, *rank};
  }
}

}  // namespace

Arguments::Arguments(const Declarations& declarations) : declarations_(declarations) {
  for (const auto& [macro, words] : {std::pair<std::string, Words>{"__CUDACC__", {"cuda", "gpu"}},
                                     {"__HIP__", {"hip", "gpu"}},
                                     {"_OPENMP", {"omp", "openmp"}},
                                     {"__cplusplus", {"auto", "default", "builtin", "atomic"}}}) {
    if (declarations.constants.contains(macro)) {
      policy_words_.insert(policy_words_.end(), words.begin(), words.end());
    }
  }
  for (const Function& function : declarations.functions) {
    for (const Parameter& parameter : function.parameters) {
      const auto type = declarations.types.find(parameter.type);
      const bool is_tag = type != declarations.types.end() &&
                          type->second.kind == TypeKind::record && !type->second.is_standard &&
                          (parameter.passing == Passing::value ||
                           (parameter.passing == Passing::reference && parameter.is_const));
      const auto is_cell = [&](const Parameter& other) {
        return &other != &parameter && other.type == parameter.type;
      };
      if (is_tag && function.kind == Callable::function && function.parameters.size() > 1 &&
          std::ranges::none_of(function.parameters, is_cell)) {
        tags_.insert(parameter.type);
      }
    }
  }
}

Role Arguments::role_of(const Parameter& parameter) const {
  const Words words = words_of(last_part(parameter.type) + " " + parameter.name);
  for (const auto& [role, vocabulary] : role_words) {
    if (has_any(words, vocabulary)) {
      return role;
    }
  }
  if (has_any(words_of(parameter.type), {"acc"})) {
    return Role::context;
  }
  const auto type = declarations_.types.find(parameter.type);
  const bool is_enumeration =
      type != declarations_.types.end() && type->second.kind == TypeKind::enumeration;
  const bool is_choice = (is_enumeration || tags_.contains(parameter.type)) &&
                         (parameter.passing == Passing::value || parameter.is_const);
  return is_choice ? Role::policy : Role::data;
}

std::optional<int> Arguments::rank_of(Role role, const std::string& name) const {
  static const Words orders{"cst", "seqcst", "consistent", "sc", "relaxed"};
  static const Words scopes{"device", "agent", "gpu", "grid", "grids", "system", "node", "global"};
  const Words words = words_of(last_part(name));
  const Words& wanted = role == Role::order ? orders : role == Role::scope ? scopes : policy_words_;
  const auto best = std::ranges::find_first_of(wanted, words);
  if (disclaims_atomicity(last_part(name)) || sounds_private(name) ||
      (best == wanted.end() && role != Role::policy)) {
    return std::nullopt;
  }
  const bool names_role = has_any(words_of(name), role_words.at(role)) ||
                          (role == Role::policy && sounds_atomic(last_part(name)));
  const bool is_known = role != Role::policy || tags_.contains(name);
  return static_cast<int>(best - wanted.begin()) + (names_role ? 0 : 100) + (is_known ? 0 : 200);
}

std::optional<Argument> Arguments::value_for(Role role, const std::string& type) const {
  if (role == Role::weakness || role == Role::context) {
    return role == Role::weakness ? std::optional(Argument{"false"}) : std::nullopt;
  }
  const auto declared = declarations_.types.find(type);
  const bool is_declared = declared != declarations_.types.end();
  std::optional<Argument> best;
  if (is_declared && declared->second.kind == TypeKind::record) {
    keep_better(best, type + "{}", rank_of(role, type));
    return best;
  }
  if (role == Role::order && (type == "std::memory_order" || type == "memory_order")) {
    return Argument{type + "_seq_cst"};
  }
  // Any named constant may serve for an integer, or for a typedef of an enumeration.
  const bool is_enumeration = is_declared && declared->second.kind == TypeKind::enumeration;
  for (const auto& [name, enumeration] : declarations_.constants) {
    const auto own = declarations_.types.find(enumeration);
    const bool converts = is_declared || own == declarations_.types.end() || !own->second.is_scoped;
    if (is_enumeration ? enumeration == type : converts && may_stand_for(role, name)) {
      keep_better(best, name, rank_of(role, name));
    }
  }
  return !best && !is_enumeration && role == Role::order ? Argument{"__ATOMIC_SEQ_CST"} : best;
}

std::optional<Argument> Arguments::type_for(Role role, const std::string& scope) const {
  std::optional<Argument> best;
  if (role == Role::weakness || role == Role::context) {
    return best;
  }
  const std::string library = scope.substr(0, scope.find(':'));
  for (const auto& [name, type] : declarations_.types) {
    const bool is_near = scope.empty() ? type.depth == 1 : name.starts_with(library + "::");
    if (is_near && type.kind != TypeKind::enumeration && type.template_parameters.empty() &&
        !type.is_standard) {
      keep_better(best, name, rank_of(role, name));
    }
  }
  return best;
}

}  // namespace atomverify::starter
