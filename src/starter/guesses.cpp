// Functions with one scope and one prefix are a family, as are the members of one class. The family
// nearest to the header that the user named comes first. Another joins it only if it brings other
// operations: if it has the same ones, it is another implementation.
#include "starter/guesses.hpp"

#include <algorithm>

#include "model/scenario.hpp"
#include "starter/calls.hpp"

namespace atomverify::starter {
namespace {

constexpr const char* unlikely = "its name does not say that it is atomic";

struct Family {
  std::string name;
  bool is_class = false;
  bool sounds_atomic = false;
  /// Some of its functions have the word in their own names.
  bool says_atomic = false;
  std::vector<Candidate> candidates;
  Omissions omissions;
  /// The least of its candidates'.
  int depth = INT32_MAX;

  [[nodiscard]] std::set<Operation> operations() const {
    std::set<Operation> operations;
    for (const Candidate& candidate : candidates) {
      operations.insert(candidate.guess.meaning.operation);
    }
    return operations;
  }

  void consider(const Function& function, const Meaning& meaning, const Arguments& arguments,
                int its_depth, const std::optional<Receiver>& receiver = {}) {
    const auto written = candidate_for(function, meaning, arguments, receiver);
    const auto* refusal = std::get_if<Refusal>(&written);
    if ((refusal != nullptr && refusal->reason.empty()) ||
        (meaning.says_more &&
         (sounds_private(function.name) || function.kind == Callable::alias))) {
      return;
    }
    const std::string called = (receiver ? receiver->type + "::" : function.scope) + function.name;
    sounds_atomic = sounds_atomic || meaning.is_unmistakable;
    if (meaning.says_more) {
      omissions["its name says more than an operation's"].insert(called);
    } else if (refusal != nullptr) {
      omissions[refusal->reason].insert(called);
    } else {
      candidates.push_back(std::get<Candidate>(written));
      depth = std::min(depth, its_depth);
    }
  }
};

std::size_t required_count(const Parameters& parameters) {
  return static_cast<std::size_t>(std::ranges::count(parameters, false, &Parameter::is_optional));
}

/// A class such as atomic_ref is made from the cell. One such as atomic is the cell.
std::optional<Receiver> receiver_for(const std::string& name, const Type& type,
                                     const Declarations& declarations) {
  const std::string own_name = name.substr(name.rfind(':') + 1);
  if (type.kind != TypeKind::record || type.is_standard || !sounds_atomic(own_name) ||
      sounds_private(name) || required_count(type.template_parameters) > 1) {
    return std::nullopt;
  }
  const std::string spelled = type.template_parameters.empty() ? name : name + "<$T>";
  if (!has_any(words_of(own_name), {"ref", "reference", "view"})) {
    return Receiver{name, "$p->", spelled};
  }
  const bool takes_pointer = std::ranges::any_of(declarations.functions, [&](const Function& each) {
    return each.scope == name + "::" && each.name == own_name && !each.parameters.empty() &&
           each.parameters[0].passing == Passing::pointer;
  });
  return Receiver{name, spelled + (takes_pointer ? "($p)." : "(*$p)."), "$T"};
}

/// A static member of a class template is a template of that class's parameter.
Function as_free_function(Function function, const Declarations& declarations) {
  const std::string owner = function.scope.substr(0, function.scope.rfind("::"));
  if (const auto type = declarations.types.find(owner);
      type != declarations.types.end() && required_count(type->second.template_parameters) == 1) {
    function.scope = owner + "<$T>::";
    function.template_parameters.push_back(type->second.template_parameters[0]);
  }
  return function;
}

struct Named {
  const Function* function = nullptr;
  Meaning meaning;
};

/// Beside atomic_add, a plain `exchange` is likely a helper. Beside fetch_add it is likely atomic,
/// if it has the same prefix or is declared as near.
Family family_of(const std::string& name, const std::vector<Named>& members,
                 const Declarations& declarations, const Arguments& arguments) {
  Family family{.name = name, .sounds_atomic = sounds_atomic(name)};
  std::set<int> depths;
  for (const auto& [function, meaning] : members) {
    family.says_atomic =
        family.says_atomic || (!meaning.says_more && sounds_atomic(function->name));
    if (meaning.is_unmistakable && !meaning.says_more) {
      depths.insert(function->depth);
    }
  }
  for (const auto& [function, meaning] : members) {
    const bool is_neighbour = !family.says_atomic && (depths.empty() || name.ends_with('_') ||
                                                      depths.contains(function->depth));
    if (meaning.is_unmistakable || sounds_atomic(name) || is_neighbour) {
      family.consider(as_free_function(*function, declarations), meaning, arguments,
                      function->depth);
    } else if (function->depth == 1 && function->kind == Callable::function) {
      family.omissions[unlikely].insert(function->scope + function->name);
    }
  }
  return family;
}

void add_classes(const std::vector<Named>& members, const Declarations& declarations,
                 const Arguments& arguments, std::vector<Family>& families) {
  for (const auto& [name, type] : declarations.types) {
    const std::optional<Receiver> receiver = receiver_for(name, type, declarations);
    if (!receiver) {
      continue;
    }
    Family& family = families.emplace_back(Family{name, true, true});
    for (const auto& [function, meaning] : members) {
      // Which members a class inherits, the compiler will tell.
      if (meaning.prefix.empty() &&
          (function->scope == name + "::" || (type.has_bases && sounds_atomic(function->scope)))) {
        family.consider(*function, meaning, arguments, type.depth, receiver);
      }
    }
  }
}

std::vector<Family> families_in(const Declarations& declarations) {
  const Arguments arguments(declarations);
  std::set<std::string> global_functions;
  for (const Function& function : declarations.functions) {
    if (function.kind == Callable::function && function.scope.empty()) {
      global_functions.insert(function.name);
    }
  }
  std::map<std::string, std::vector<Named>> by_prefix;
  std::vector<Named> members;
  for (const Function& function : declarations.functions) {
    const std::optional<Meaning> meaning = meaning_of(function.name);
    // A macro that hides a function is called as that function is declared.
    if (meaning && function.kind == Callable::member) {
      members.push_back({&function, *meaning});
    } else if (meaning &&
               (function.kind == Callable::function || !global_functions.contains(function.name))) {
      by_prefix[function.scope + meaning->prefix].push_back({&function, *meaning});
    }
  }
  std::vector<Family> families;
  for (const auto& [name, functions] : by_prefix) {
    Family family = family_of(name, functions, declarations, arguments);
    // lib_locked_max is atomic if lib_fetch_add is.
    for (const Family& earlier : families) {
      family.sounds_atomic |= earlier.sounds_atomic && !earlier.says_atomic &&
                              earlier.name.ends_with('_') && name.starts_with(earlier.name) &&
                              family.depth <= earlier.depth;
    }
    families.push_back(std::move(family));
  }
  add_classes(members, declarations, arguments, families);
  return families;
}

/// Keeps one policy, and of each function's overloads for a type the one that needs least.
void choose_overloads(Family& family) {
  std::vector<Candidate>& candidates = family.candidates;
  const auto cost = [](const Candidate& each) {
    return std::pair(each.extra_arguments, each.rank);
  };
  const auto key = [](const Guess& guess) {
    return std::tuple(guess.name, guess.meaning.operation, guess.call.cell);
  };
  std::map<std::tuple<std::string, Operation, std::string>, std::size_t> places;
  std::vector<Candidate> chosen;
  for (const Candidate& candidate : candidates) {
    const auto [place, is_new] = places.try_emplace(key(candidate.guess), chosen.size());
    if (is_new) {
      chosen.push_back(candidate);
    } else if (cost(candidate) < cost(chosen[place->second])) {
      chosen[place->second] = candidate;
    }
  }
  Argument best{.rank = INT32_MAX};
  for (const Candidate& candidate : chosen) {
    best = candidate.policy && candidate.policy->rank < best.rank ? *candidate.policy : best;
  }
  candidates.clear();
  for (const Candidate& candidate : chosen) {
    const auto bare = [](const std::string& text) { return text.substr(0, text.find('{')); };
    if (candidate.policy && bare(candidate.policy->text) != bare(best.text)) {
      family.omissions["it is for another policy"].insert(candidate.guess.name);
    } else {
      candidates.push_back(candidate);
    }
  }
}

std::vector<Family> chosen_families(std::vector<Family> families, Omissions& omissions) {
  const bool any_sounds_atomic = std::ranges::any_of(families, [](const Family& family) {
    return family.sounds_atomic && !family.candidates.empty();
  });
  const auto order = [](const Family& family) {
    const bool is_view = !family.candidates.empty() && family.candidates[0].guess.call.cell == "$T";
    return std::tuple(sounds_private(family.name), family.depth, family.is_class,
                      -std::ssize(family.operations()), family.is_class && !is_view,
                      family.name.size());
  };
  std::ranges::stable_sort(families, {}, order);
  std::vector<Family> chosen;
  std::set<Operation> covered;
  for (Family& family : families) {
    const std::set<Operation> own = family.operations();
    const bool is_likely = family.sounds_atomic || (!any_sounds_atomic && family.depth == 1);
    if ((!is_likely && family.depth > 1) || (sounds_private(family.name) && !covered.empty())) {
      continue;
    }
    const char* reason =
        !is_likely                         ? unlikely
        : disclaims_atomicity(family.name) ? "its name says that it is not atomic among all threads"
        : std::ranges::find_first_of(own, covered) != own.end()
            ? "it belongs to another implementation, which may not be meant to mix with this one"
            : nullptr;
    if (reason == nullptr) {
      covered.insert(own.begin(), own.end());
      chosen.push_back(std::move(family));
      continue;
    }
    for (const Candidate& candidate : family.candidates) {
      if (is_likely || !candidate.guess.is_macro) {
        omissions[reason].insert(family.is_class ? family.name : candidate.guess.name);
      }
    }
  }
  return chosen;
}

bool is_generic(const Guess& guess) { return guess.call.cell.find('$') != std::string::npos; }

/// A template gets all the usual types, or one of each kind if there are many templates. A macro
/// gets those of the size that its name tells.
Words types_to_try(const Guess& guess, bool are_many) {
  struct Row {
    const char* name;
    int size;
    bool is_unsigned, is_float, is_usual;
  };
  static constexpr Row rows[] = {{"char", 1, false, false, false},
                                 {"signed char", 1, false, false, true},
                                 {"unsigned char", 1, true, false, false},
                                 {"short", 2, false, false, false},
                                 {"unsigned short", 2, true, false, true},
                                 {"int", 4, false, false, true},
                                 {"unsigned", 4, true, false, true},
                                 {"long", 8, false, false, true},
                                 {"unsigned long", 8, true, false, false},
                                 {"long long", 8, false, false, false},
                                 {"unsigned long long", 8, true, false, true},
                                 {"float", 4, false, true, true},
                                 {"double", 8, false, true, true}};
  const Operation operation = guess.meaning.operation;
  const bool wraps = is_wrapping(operation);
  const int size = guess.is_macro ? guess.meaning.size : 0;
  Words types;
  for (const Row& row : rows) {
    const bool is_wanted = guess.is_macro ? size == 0 || size == row.size
                                          : row.is_usual || (!are_many && &row != &rows[0]);
    if (is_wanted && (row.is_unsigned || !wraps) &&
        (!row.is_float || domain_of(operation) == Domain::numbers)) {
      types.emplace_back(row.name);
    }
  }
  return types;
}

/// Gives each call its types, and each struct the type of the operands that are stored in it.
void fill_in_types(std::vector<Guess>& guesses) {
  constexpr int many_templates = 20;
  const bool are_many = std::ranges::count_if(guesses, is_generic) > many_templates;
  std::map<std::string, std::string> values;
  for (const Guess& guess : guesses) {
    const Operation operation = guess.meaning.operation;
    if (!is_generic(guess)) {
      std::string& value = values[guess.call.cell];
      const bool stores_it =
          is_cas(operation) || operation == Operation::exch || operation == Operation::store;
      value = value.empty() || stores_it ? guess.call.operand : value;
    }
  }
  for (Guess& guess : guesses) {
    if (!is_generic(guess)) {
      guess.call.value = values[guess.call.cell];
      continue;
    }
    guess.call.types = types_to_try(guess, are_many);
    for (Call& call : guess.other_calls) {
      call.types = guess.call.types;
    }
    for (auto cell = values.begin(); guess.is_macro && cell != values.end(); ++cell) {
      guess.other_calls.push_back({guess.call.text, cell->first, cell->second});
    }
  }
}

/// Where each function comes in several memory orders, all of them would be too many to race.
void drop_ordered_twins(std::vector<Guess>& guesses, Omissions& omissions) {
  constexpr std::size_t many_functions = 150;
  if (guesses.size() <= many_functions) {
    return;
  }
  std::set<Operation> unordered;
  for (const Guess& guess : guesses) {
    if (!guess.meaning.names_an_order) {
      unordered.insert(guess.meaning.operation);
    }
  }
  std::erase_if(guesses, [&](const Guess& guess) {
    const bool is_twin =
        guess.meaning.names_an_order && unordered.contains(guess.meaning.operation);
    if (is_twin) {
      omissions["it differs from a listed function in its memory order, and there are many"].insert(
          guess.name);
    }
    return is_twin;
  });
}

}  // namespace

std::vector<Guess> guesses_for(const Declarations& declarations, Omissions& omissions) {
  std::vector<Guess> guesses;
  for (Family& family : chosen_families(families_in(declarations), omissions)) {
    choose_overloads(family);
    for (const Candidate& candidate : family.candidates) {
      guesses.push_back(candidate.guess);
    }
    for (const auto& [reason, names] : family.omissions) {
      omissions[reason].insert(names.begin(), names.end());
    }
  }
  omissions["Ctags could not read its declaration"] = declarations.unread;
  // One overload that cannot be called is no news if another can.
  for (auto& [reason, names] : omissions) {
    for (const Guess& guess : guesses) {
      names.erase(guess.name);
    }
  }
  std::erase_if(omissions, [](const auto& each) { return each.second.empty(); });
  drop_ordered_twins(guesses, omissions);
  fill_in_types(guesses);
  return guesses;
}

}  // namespace atomverify::starter
