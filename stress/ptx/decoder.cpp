#include "ptx/decoder.hpp"

#include <bit>

namespace atomverify::ptx {
namespace {

using Shape = Argument::Shape;

constexpr Modifiers state_spaces = "global shared local param const";
constexpr Modifiers orders = "relaxed acquire release acq_rel";
constexpr Modifiers scopes = "cta cluster gpu sys";
constexpr Modifiers vectors = "v2 v4 v8";
constexpr Types stored_types = "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";
constexpr Types moved_types = stored_types | "pred f16 bf16 f16x2 bf16x2";
constexpr Types added_types = "u32 u64 s32 s64 f16 bf16 f32 f64 f16x2 bf16x2";

void insist(bool condition) {
  if (!condition) {
    throw Undecodable{};
  }
}

bool is_cache_hint(std::string_view word) {
  constexpr std::array<std::string_view, 8> hints{"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"};
  return word.starts_with("L1::") || word.starts_with("L2::") ||
         std::ranges::count(hints, word) > 0;
}

/// A fence between proxies, or one for the set-up of an `mbarrier`, orders no ordinary accesses.
bool is_idle_fence(const Statement& statement) {
  return (statement.opcode == "fence" || statement.opcode == "membar") &&
         std::ranges::any_of(statement.qualifiers, [](std::string_view word) {
           return word == "proxy" || word == "mbarrier_init";
         });
}

/// They come in any order.
Qualifiers qualifiers_of(const Statement& statement) {
  Qualifiers found;
  for (std::string_view word : statement.qualifiers) {
    // No kernel is launched in clusters, so a cluster's shared memory is the block's.
    if (word.starts_with("shared::") || word.starts_with("param::")) {
      word = word.substr(0, word.find(':'));
    }
    if (const auto type = index_in<type_names>(word)) {
      insist(found.source_type == Type::none);
      (found.type == Type::none ? found.type : found.source_type) = static_cast<Type>(*type);
    } else if (const auto modifier = index_in<modifier_names>(word)) {
      found.modifiers.insert(*modifier);
    } else {
      // A fence that is restricted to shared memory is taken for a whole one.
      insist(is_cache_hint(word) || word.starts_with("sync_restrict::"));
    }
  }
  return found;
}

Space space_of(const Qualifiers& qualifiers) {
  if (qualifiers.has("global const")) {
    return qualifiers.has("global") ? Space::global : Space::constant;
  }
  return qualifiers.has("shared")        ? Space::shared
         : qualifiers.has("local param") ? Space::local
                                         : Space::generic;
}

/// A float literal takes the precision of the instruction that uses it.
Word literal_as(const Term& term, Type type) {
  if (term.literal == Type::f64 && type == Type::f32) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(term.value)));
  }
  if (term.literal == Type::f32 && type == Type::f64) {
    return std::bit_cast<Word>(
        double{std::bit_cast<float>(static_cast<std::uint32_t>(term.value))});
  }
  return term.value;
}

/// Decodes one statement, taking its arguments from left to right.
class Decoder {
 public:
  Decoder(const Statement& statement, Names& names, Instruction& instruction)
      : statement_(statement), names_(names), out_(instruction), q_(instruction.qualifiers) {}

  void run() {
    static const std::map<std::string_view, void (Decoder::*)()> forms{
        {"mov", &Decoder::mov},
        {"cvta", &Decoder::cvta},
        {"isspacep", &Decoder::isspacep},
        {"ld", &Decoder::ld},
        {"ldu", &Decoder::ld},
        {"st", &Decoder::st},
        {"atom", &Decoder::atom},
        {"red", &Decoder::atom},
        {"fence", &Decoder::fence},
        {"membar", &Decoder::fence},
        {"nanosleep", &Decoder::hint},
        {"prefetch", &Decoder::hint},
        {"bra", &Decoder::bra},
        {"brx", &Decoder::brx},
        {"call", &Decoder::call},
        {"ret", &Decoder::bare<Opcode::ret>},
        {"exit", &Decoder::bare<Opcode::exit>},
        {"trap", &Decoder::bare<Opcode::trap>},
        {"activemask", &Decoder::activemask},
        {"shfl", &Decoder::shfl},
        {"vote", &Decoder::vote},
        {"match", &Decoder::match},
        {"redux", &Decoder::redux},
        {"elect", &Decoder::elect},
        {"bar", &Decoder::bar},
        {"barrier", &Decoder::bar}};
    if (statement_.guard) {
      out_.guard = operand(*statement_.guard);
    }
    if (is_idle_fence(statement_)) {
      hint();
      return;
    }
    q_ = qualifiers_of(statement_);
    if (!statement_.arguments) {
      throw Undecodable{"an operand of an unknown form"};
    }
    rest_ = *statement_.arguments;
    out_.space = space_of(q_);
    const auto form = forms.find(statement_.opcode);
    (this->*(form == forms.end() ? &Decoder::arithmetic : form->second))();
    const bool has_policy = std::ranges::count(statement_.qualifiers, "L2::cache_hint") > 0;
    insist(rest_.size() == (has_policy ? 1 : 0));
  }

 private:
  void is(Opcode opcode, Types types, Modifiers allowed) {
    insist(is_among(q_.type, types) && q_.source_type == Type::none &&
           q_.modifiers.within(allowed));
    out_.opcode = opcode;
  }

  [[nodiscard]] bool next_is(Shape shape) const {
    return !rest_.empty() && rest_[0].shape == shape;
  }

  const std::vector<Term>& take(Shape shape) {
    insist(next_is(shape));
    const Argument& taken = rest_.front();
    rest_ = rest_.subspan(1);
    return taken.terms;
  }

  const std::vector<Term>& take_one_or(Shape several) {
    return take(next_is(several) ? several : Shape::single);
  }

  /// A variable's name stands for its address within its own space, unless `generic`.
  Operand operand(const Term& term, bool generic = false) {
    if (term.name.empty() || term.name == "WARP_SZ") {
      insist(!term.negated);
      const Type type = q_.source_type == Type::none ? q_.type : q_.source_type;
      return {zero_register, literal_as(term, type) + (term.name.empty() ? 0 : 32)};
    }
    const Names::Meaning meaning = names_.meaning_of(term.name);
    insist(term.component.empty() && (!term.negated || meaning.type == Type::pred));
    if (meaning.first_register) {
      return {*meaning.first_register, term.value + (term.negated ? 1 : 0)};
    }
    const Symbol& symbol = meaning.symbol;
    if (symbol.space == Space::local) {
      return {frame_register, symbol.address + term.value + (generic ? local_window : 0)};
    }
    return {zero_register, symbol.address + term.value - (generic ? 0 : window_of(symbol.space))};
  }

  bool is_wide(const Term& term) {
    return q_.type == Type::b128 && !term.name.empty() && term.name != "_" &&
           names_.meaning_of(term.name).type == Type::b128;
  }

  /// Returns how many registers they are.
  std::size_t sources(const std::vector<Term>& terms) {
    const std::size_t before = out_.sources.size();
    for (const Term& term : terms) {
      out_.sources.push_back(operand(term));
      if (is_wide(term)) {
        out_.sources.push_back({out_.sources.back().base + 1, 0});
      }
    }
    return out_.sources.size() - before;
  }

  std::size_t destinations(const std::vector<Term>& terms) {
    for (const Term& term : terms) {
      const Operand target = term.name == "_" ? Operand{sink_register} : operand(term);
      insist(target.base >= sink_register && target.offset == 0);
      out_.destinations.push_back(target.base);
      if (is_wide(term)) {
        out_.destinations.push_back(target.base + 1);
      }
    }
    return out_.destinations.size();
  }

  void scalar_sources(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      sources(take(Shape::single));
    }
  }

  /// The instruction's bits must divide evenly among so many registers.
  void spread_over(std::size_t registers) const {
    const auto width = static_cast<std::size_t>(out_.width());
    insist(width <= 128 && width % registers == 0 && width / registers <= 64);
  }

  void address() {
    const std::vector<Term>& terms = take(Shape::address);
    insist(terms.size() == 1);
    out_.sources.push_back(operand(terms[0], out_.space == Space::generic));
  }

  void arithmetic() {
    out_.arithmetic = find_arithmetic(statement_.opcode, q_);
    insist(out_.arithmetic != nullptr);
    out_.opcode = Opcode::compute;
    destinations(statement_.opcode == "setp" ? take_one_or(Shape::pair) : take(Shape::single));
    scalar_sources(out_.arithmetic->sources + (q_.has("and or xor") ? 1 : 0));
    if (statement_.opcode == "addc" || statement_.opcode == "subc" || statement_.opcode == "madc") {
      out_.sources.push_back({carry_register});
    }
    if (q_.has("cc")) {
      out_.destinations.push_back(carry_register);
    }
  }

  void mov() {
    is(Opcode::move, moved_types, vectors);
    spread_over(destinations(take_one_or(Shape::vector)));
    const std::vector<Term>& from = take_one_or(Shape::vector);
    if (const auto special = index_in<special_names>(from[0].name)) {
      const std::size_t axis = std::string_view("xyz").find(from[0].component);
      insist(from.size() == 1 && out_.destinations.size() == 1 && axis < 3 && from[0].value == 0);
      out_.opcode = Opcode::read_special;
      out_.special = static_cast<Special>(*special);
      out_.axis = static_cast<std::uint8_t>(axis);
    } else {
      spread_over(sources(from));
    }
  }

  void cvta() {
    is(Opcode::move, "u64", state_spaces | "to");
    destinations(take(Shape::single));
    scalar_sources(1);
    out_.sources[0].offset += q_.has("to") ? -window_of(out_.space) : window_of(out_.space);
  }

  void isspacep() {
    is(Opcode::is_space, "none", "global shared local const");
    destinations(take(Shape::single));
    scalar_sources(1);
  }

  void ld() {
    is(Opcode::load, stored_types, state_spaces | orders | scopes | vectors | "weak volatile mmio");
    spread_over(destinations(take_one_or(Shape::vector)));
    address();
  }

  void st() {
    is(Opcode::store, stored_types,
       state_spaces | orders | scopes | vectors | "weak volatile mmio");
    address();
    spread_over(sources(take_one_or(Shape::vector)));
  }

  void atom() {
    constexpr Modifiers operations = "and or xor cas exch add inc dec min max";
    insist(q_.has(operations));
    is(Opcode::update, q_.has("add min max") ? added_types : stored_types,
       operations | orders | scopes | vectors | "global shared noftz");
    if (statement_.opcode == "atom") {
      spread_over(destinations(take_one_or(Shape::vector)));
    }
    address();
    const std::size_t registers = sources(take_one_or(Shape::vector));
    spread_over(registers);
    insist(!q_.has("cas") || sources(take(Shape::single)) == registers);
  }

  void fence() {
    is(Opcode::fence, "none", scopes | "acquire release acq_rel sc gl");
    if (!q_.has("acquire release acq_rel sc")) {
      q_.modifiers = q_.modifiers | (statement_.opcode == "membar" ? Modifiers("sc") : "acq_rel");
    }
  }

  void hint() {
    out_.opcode = Opcode::nothing;
    rest_ = {};
  }

  template <Opcode opcode>
  void bare() {
    is(opcode, "none", "uni");
  }

  void bra() {
    is(Opcode::branch, "none", "uni");
    out_.targets = {names_.label(take(Shape::single)[0].name)};
  }

  void brx() {
    is(Opcode::branch, "none", "idx uni");
    scalar_sources(1);
    out_.targets = names_.branch_table(take(Shape::single)[0].name);
  }

  void passed_in_frame() {
    if (!next_is(Shape::parameters)) {
      return;
    }
    for (const Term& term : take(Shape::parameters)) {
      const Symbol symbol = names_.meaning_of(term.name).symbol;
      insist(symbol.space == Space::local);
      out_.passed.push_back({symbol.address, symbol.size});
    }
  }

  void call() {
    is(Opcode::call, "none", "uni");
    passed_in_frame();
    scalar_sources(1);
    passed_in_frame();
    // An indirect call ends with its prototype.
    if (next_is(Shape::single)) {
      take(Shape::single);
    }
  }

  void activemask() {
    is(Opcode::active_mask, "b32", "");
    destinations(take(Shape::single));
  }

  /// Without .sync it would rest on which lanes run in step, and PTX does not say.
  void collective(std::size_t operands) {
    insist(q_.has("sync"));
    destinations(take_one_or(Shape::pair));
    scalar_sources(operands + 1);
  }

  void shfl() {
    is(Opcode::shuffle, "b32", "sync up down bfly idx");
    collective(3);
  }

  void vote() {
    is(Opcode::vote, "pred b32", "sync all any uni ballot");
    collective(1);
  }

  void match() {
    is(Opcode::match, "b32 b64", "sync any all");
    collective(1);
  }

  void redux() {
    is(Opcode::reduce, q_.has("and or xor") ? Types("b32") : Types("u32 s32"),
       "sync add min max and or xor");
    collective(1);
  }

  void elect() {
    is(Opcode::elect, "none", "sync");
    collective(0);
  }

  /// A block's barrier with a count of threads has one operand too many, and so is not decoded.
  void bar() {
    if (q_.has("warp")) {
      is(Opcode::warp_barrier, "none", "warp sync");
      scalar_sources(1);
      return;
    }
    is(Opcode::block_barrier, "none u32 pred", "cta sync aligned red popc and or");
    if (q_.has("red")) {
      destinations(take(Shape::single));
    }
    scalar_sources(q_.has("red") ? 2 : 1);
  }

  const Statement& statement_;
  Names& names_;
  Instruction& out_;
  Qualifiers& q_;
  std::span<const Argument> rest_;
};

}  // namespace

void decode(const FunctionSyntax& syntax, Function& function, const Linker& linker) {
  Names names(syntax, function, linker);
  function.code.reserve(syntax.statements.size() + 1);
  for (const Statement& statement : syntax.statements) {
    Instruction instruction{.location = statement.location,
                            .spelling = std::string(statement.opcode)};
    for (const std::string_view word : statement.qualifiers) {
      instruction.spelling.append(".").append(word);
    }
    names.enter(statement.scope);
    try {
      Decoder(statement, names, instruction).run();
    } catch (const Undecodable& unknown) {
      instruction = {.guard = instruction.guard,
                     .location = statement.location,
                     .spelling = instruction.spelling +
                                 (unknown.cause.empty() ? "" : " with " + unknown.cause)};
    }
    function.code.push_back(std::move(instruction));
  }
  function.code.push_back({.opcode = Opcode::ret});
  find_live_registers(function);
}

}  // namespace atomverify::ptx
