#include "starter/calls.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace atomverify::starter {
namespace {

/// The operation of that name which has so many operands: `inc` with one wraps, as in CUDA.
std::optional<Operation> with_operands(Operation operation, std::size_t count) {
  static const std::map<Operation, Operation> variants{{Operation::inc, Operation::inc_wrap},
                                                       {Operation::dec, Operation::dec_wrap},
                                                       {Operation::add, Operation::inc},
                                                       {Operation::sub, Operation::dec}};
  const auto has_them = [&](Operation each) { return std::cmp_equal(operand_count(each), count); };
  if (has_them(operation)) {
    return operation;
  }
  const auto variant = variants.find(operation);
  return variant != variants.end() && has_them(variant->second) ? std::optional(variant->second)
                                                                : std::nullopt;
}

class CallWriter {
 public:
  CallWriter(const Function& function, const Meaning& meaning, const Arguments& arguments,
             const std::optional<Receiver>& receiver)
      : function_(function),
        arguments_(arguments),
        receiver_(receiver),
        parameters_(function.parameters),
        candidate_{
            {.name = (receiver ? receiver->type + "::" : function.scope) + function.name,
             .meaning = meaning,
             .is_macro = function.kind == Callable::macro || function.kind == Callable::alias}} {
    const auto needed = static_cast<std::size_t>(operand_count(meaning.operation));
    if (guess().is_macro && std::ranges::all_of(parameters_, &Parameter::is_optional) &&
        (function.kind == Callable::alias || !parameters_.empty())) {
      parameters_.assign(1 + needed, {});
    }
    // A default is left to stand, unless the operation needs the parameter.
    while (parameters_.size() > needed + (receiver ? 0 : 1) && parameters_.back().is_optional) {
      parameters_.pop_back();
    }
    texts_.resize(parameters_.size());
  }

  std::variant<Candidate, Refusal> write() {
    if (!receiver_ && !find_cell()) {
      const bool is_telling = sounds_atomic(function_.name) && !sounds_private(function_.name) &&
                              function_.kind == Callable::function;
      return Refusal{is_telling ? "it takes no pointer or reference to a number" : ""};
    }
    if (!find_operands()) {
      return Refusal{"its parameters are not those of the operation that its name suggests"};
    }
    const std::optional<std::string> template_arguments = write_template_arguments();
    if (!template_arguments || !write_extra_arguments()) {
      return Refusal{needs_context_ ? "it takes the library's context; see ATOMVERIFY_LAUNCHER"
                                    : "it takes an argument for which no safe value was found"};
    }
    callee_ =
        (receiver_ ? receiver_->text : function_.scope) + function_.name + *template_arguments;
    guess().call.text = text_of(texts_);
    guess().call.cell = receiver_ ? receiver_->cell : guess().call.cell;
    if (guess().is_macro) {
      write_other_calls();
    }
    return candidate_;
  }

 private:
  Guess& guess() { return candidate_.guess; }

  [[nodiscard]] std::string text_of(const Words& texts) const {
    return fmt::format("{}({})", callee_, fmt::join(texts, ", "));
  }

  [[nodiscard]] bool is_generic(const std::string& type) const {
    return mentions(type, "auto") ||
           std::ranges::any_of(function_.template_parameters,
                               [&](const Parameter& each) { return mentions(type, each.name); });
  }

  bool find_cell() {
    const auto cell = std::ranges::find_if(parameters_, [&](const Parameter& parameter) {
      const bool is_address =
          parameter.passing == Passing::pointer || parameter.passing == Passing::reference;
      return arguments_.role_of(parameter) == Role::data &&
             (guess().is_macro || (is_address && (!parameter.is_const ||
                                                  guess().meaning.operation == Operation::load)));
    });
    if (cell == parameters_.end() || cell->type == "void") {
      return false;
    }
    cell_ = static_cast<std::size_t>(cell - parameters_.begin());
    texts_[cell_] = cell->passing == Passing::reference ? "*$p" : "$p";
    const auto type = std::ranges::find_if(function_.template_parameters, [&](const auto& each) {
      return mentions(cell->type, each.name);
    });
    cell_parameter_ = type == function_.template_parameters.end() ? "" : type->name;
    if (!guess().is_macro && !mentions(cell->type, "auto")) {
      guess().call.cell = substituted(cell->type, cell_parameter_, "$T");
    }
    return true;
  }

  bool find_operands() {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      const bool is_leading_tag = !receiver_ && i < cell_ && is_generic(parameter.type) &&
                                  parameter.type != parameters_[cell_].type;
      if (!texts_[i].empty() || is_leading_tag || arguments_.role_of(parameter) != Role::data) {
        continue;
      }
      if (parameter.passing == Passing::other) {
        return false;
      }
      operands_.push_back(i);
      texts_[i] =
          fmt::format("{}${}", parameter.passing == Passing::pointer ? "&" : "", operands_.size());
      if (!is_generic(parameter.type) &&
          !(receiver_ && receiver_->cell.find('$') != std::string::npos)) {
        guess().call.operand = parameter.type;
      }
    }
    const auto operation = with_operands(guess().meaning.operation, operands_.size());
    if (!operation) {
      return false;
    }
    guess().meaning.operation = *operation;
    guess().names_expected_first =
        is_cas(*operation) &&
        has_any(words_of(parameters_[operands_[0]].name),
                {"expected", "expect", "exp", "e", "old", "oldval", "compare", "cmp", "comparand"});
    return true;
  }

  /// Whether there is one.
  bool choose(Role role, const std::optional<Argument>& argument) {
    needs_context_ = needs_context_ || role == Role::context;
    if (!argument) {
      return false;
    }
    candidate_.rank += argument->rank;
    if (role != Role::weakness) {
      guess().choices.push_back(argument->text);
    }
    if (role == Role::policy) {
      candidate_.policy = argument;
    }
    return true;
  }

  [[nodiscard]] Role extra_role_of(const Parameter& parameter) const {
    const Role role = arguments_.role_of(parameter);
    return role == Role::data ? Role::policy : role;
  }

  /// As far as the last that is neither deduced nor has a default.
  std::optional<std::string> write_template_arguments() {
    const auto is_deduced = [&](const Parameter& each) {
      return std::ranges::any_of(parameters_, [&](const Parameter& parameter) {
        return mentions(parameter.type, each.name);
      });
    };
    Parameters explicit_ones = function_.template_parameters;
    while (!explicit_ones.empty() &&
           (explicit_ones.back().is_optional || is_deduced(explicit_ones.back()))) {
      explicit_ones.pop_back();
    }
    Words texts;
    for (const Parameter& parameter : explicit_ones) {
      const Role role = extra_role_of(parameter);
      const bool is_type = parameter.type == "class" || parameter.type == "typename";
      const auto argument = is_type ? arguments_.type_for(role, function_.scope)
                                    : arguments_.value_for(role, parameter.type);
      if (!cell_parameter_.empty() && parameter.name == cell_parameter_) {
        texts.emplace_back("$T");
      } else if (choose(role, argument) && argument) {
        texts.push_back(argument->text);
      } else {
        return std::nullopt;
      }
    }
    return texts.empty() ? "" : fmt::format("<{}>", fmt::join(texts, ", "));
  }

  bool write_extra_arguments() {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!texts_[i].empty()) {
        continue;
      }
      const Role role = extra_role_of(parameters_[i]);
      const bool takes_any_tag = is_generic(parameters_[i].type);
      const auto argument = takes_any_tag ? arguments_.type_for(role, function_.scope)
                                          : arguments_.value_for(role, parameters_[i].type);
      if (!choose(role, argument) || !argument) {
        return false;
      }
      texts_[i] = argument->text + (takes_any_tag ? "{}" : "");
      ++candidate_.extra_arguments;
    }
    return true;
  }

  /// A macro may take the cell itself, take it last, or want the address of the expected value.
  void write_other_calls() {
    Words texts{text_of(texts_)};
    if (operands_.size() == 1) {
      Words cell_last = texts_;
      std::swap(cell_last[cell_], cell_last[operands_[0]]);
      texts.push_back(text_of(cell_last));
    } else if (operands_.size() == 2) {
      texts.push_back(boost::replace_all_copy(texts[0], "$1", "&$1"));
    }
    for (const std::string& text : texts) {
      if (text != guess().call.text) {
        guess().other_calls.push_back({text});
      }
      guess().other_calls.push_back({boost::replace_all_copy(text, "$p", "*$p")});
    }
  }

  const Function& function_;
  const Arguments& arguments_;
  const std::optional<Receiver>& receiver_;
  Parameters parameters_;
  Candidate candidate_;
  /// The argument for each parameter.
  Words texts_;
  std::string callee_;
  std::size_t cell_ = 0;
  /// The template parameter in the cell's type.
  std::string cell_parameter_;
  std::vector<std::size_t> operands_;
  bool needs_context_ = false;
};

}  // namespace

std::variant<Candidate, Refusal> candidate_for(const Function& function, const Meaning& meaning,
                                               const Arguments& arguments,
                                               const std::optional<Receiver>& receiver) {
  return CallWriter(function, meaning, arguments, receiver).write();
}

}  // namespace atomverify::starter
