#include "ptx/names.hpp"

#include <fmt/core.h>

#include <charconv>

namespace atomverify::ptx {

Names::Names(const FunctionSyntax& syntax, Function& function, const Linker& linker)
    : syntax_(syntax), function_(function), linker_(linker) {
  for (const Declaration& declared : syntax.declarations) {
    const ScopedName name{declared.scope, declared.name};
    if (declared.space == Space::reg) {
      (declared.numbered ? numbered_registers_ : registers_)[name] = &declared;
    } else if (declared.space != Space::local) {
      known_[name].symbol = linker.allocate(declared);
    }
  }
  lay_out_frame();
}

/// Scopes that lie side by side share their bytes, which keeps a thread's state small.
void Names::lay_out_frame() {
  std::vector<std::vector<const Declaration*>> by_scope(syntax_.enclosing.size());
  for (const Declaration& declared : syntax_.declarations) {
    if (declared.space == Space::local) {
      by_scope[declared.scope].push_back(&declared);
    }
  }
  std::vector<Word> ends(by_scope.size());
  for (std::uint32_t scope = 0; scope < by_scope.size(); ++scope) {
    Word end = ends[syntax_.enclosing[scope]];
    for (const Declaration* declared : by_scope[scope]) {
      const Word offset = aligned_up(end, declared->alignment);
      known_[{scope, declared->name}].symbol = {Space::local, offset, declared->size};
      function_.frame_alignment = std::max(function_.frame_alignment, declared->alignment);
      end = offset + declared->size;
    }
    ends[scope] = end;
  }
  function_.frame_size = std::ranges::max(ends);
  if (function_.frame_size > max_frame_bytes) {
    throw BadPtx(
        fmt::format("a function has more than {} KiB of local memory", max_frame_bytes >> 10));
  }
  function_.results = syntax_.results;
  for (std::size_t i = 0; i < syntax_.results + syntax_.parameters; ++i) {
    // One in a register has no bytes, so that no call fits it.
    const auto found = known_.find({0, syntax_.declarations[i].name});
    const bool in_frame = found != known_.end() && found->second.symbol.space == Space::local;
    function_.passed.push_back(
        in_frame ? Extent{found->second.symbol.address, found->second.symbol.size} : Extent{});
  }
}

std::optional<Names::Meaning> Names::meaning_in(std::uint32_t scope, std::string_view name) {
  if (const auto found = known_.find({scope, name}); found != known_.end()) {
    return found->second;
  }
  const auto single = registers_.find({scope, name});
  const Declaration* declared = single == registers_.end() ? nullptr : single->second;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const auto numbered = numbered_registers_.find({scope, name.substr(0, digits)});
  if (declared == nullptr && numbered != numbered_registers_.end()) {
    Word number = UINT64_MAX;
    std::from_chars(std::to_address(name.begin() + digits), std::to_address(name.end()), number);
    declared = number < numbered->second->numbered ? numbered->second : nullptr;
  }
  if (declared == nullptr) {
    return std::nullopt;
  }
  if (declared->type == Type::none) {
    throw Undecodable{"a vector register"};
  }
  const Meaning meaning{function_.registers, declared->type};
  function_.registers += declared->type == Type::b128 ? 2 : 1;
  return known_[{scope, name}] = meaning;
}

Names::Meaning Names::meaning_of(std::string_view name) {
  for (std::uint32_t scope = scope_;; scope = syntax_.enclosing[scope]) {
    if (const std::optional<Meaning> meaning = meaning_in(scope, name)) {
      return *meaning;
    }
    if (scope == 0) {
      break;
    }
  }
  if (const std::optional<Symbol> symbol = linker_.find(name)) {
    return {.symbol = *symbol};
  }
  throw Undecodable{std::string(name)};
}

template <class Table>
const typename Table::mapped_type& Names::innermost(const Table& table,
                                                    std::string_view name) const {
  for (std::uint32_t scope = scope_;; scope = syntax_.enclosing[scope]) {
    if (const auto found = table.find({scope, name}); found != table.end()) {
      return found->second;
    }
    if (scope == 0) {
      throw Undecodable{std::string(name)};
    }
  }
}

std::uint32_t Names::label(std::string_view name) const { return innermost(syntax_.labels, name); }

std::vector<std::uint32_t> Names::branch_table(std::string_view name) const {
  std::vector<std::uint32_t> targets;
  for (const std::string_view target : innermost(syntax_.branch_tables, name)) {
    targets.push_back(label(target));
  }
  return targets;
}

}  // namespace atomverify::ptx
