// Inline assembly is pasted into PTX as its author wrote it. So line ends mean nothing, names need
// no %, and a brace opens a scope where a statement may start and a vector anywhere else.
//
// A broken structure is an error. An instruction whose operands are merely unfamiliar is kept
// without them, and matters only if a thread reaches it.

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <limits>
#include <tuple>

#include "ptx/syntax.hpp"
#include "ptx/tokens.hpp"

namespace atomverify::ptx {
namespace {

std::optional<Space> space_named(std::string_view directive) {
  static const std::map<std::string_view, Space> spaces{
      {".reg", Space::reg},       {".global", Space::global}, {".const", Space::constant},
      {".shared", Space::shared}, {".local", Space::local},   {".param", Space::local}};
  const auto found = spaces.find(directive);
  return found == spaces.end() ? std::nullopt : std::optional(found->second);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  ModuleSyntax module() {
    header();
    while (!tokens_.peek().empty()) {
      if (tokens_.accept(".file")) {
        file();
      } else if (tokens_.accept(".section")) {
        skip_past("}");
      } else if (tokens_.accept(".pragma") || tokens_.accept(".alias")) {
        skip_past(";");
      } else {
        definition();
      }
    }
    return std::move(module_);
  }

 private:
  void header() {
    tokens_.expect(".version");
    tokens_.take_number();
    tokens_.expect(".target");
    do {
      if (const std::string_view name = tokens_.take_name(); name.starts_with("sm_")) {
        std::from_chars(&name[2] + 1, std::to_address(name.end()), module_.architecture);
      }
    } while (tokens_.accept(","));
    tokens_.expect(".address_size");
    tokens_.expect("64");
  }

  void file() {
    count_item();
    const Word number = tokens_.take_integer();
    module_.lines.files[number] = tokens_.take_string();
    while (tokens_.accept(",")) {
      tokens_.take_integer();
    }
  }

  void definition() {
    Linkage linkage = Linkage::internal;
    if (tokens_.accept(".extern")) {
      linkage = Linkage::external;
    } else if (tokens_.accept(".weak") || tokens_.accept(".common")) {
      linkage = Linkage::weak;
    } else if (tokens_.accept(".visible")) {
      linkage = Linkage::visible;
    }
    if (tokens_.accept(".entry") || tokens_.accept(".func")) {
      module_.functions.push_back(function(linkage));
    } else {
      declarations({.linkage = linkage}, module_.variables);
    }
  }

  /// Everything between the state space and the name.
  void attributes(Declaration& declared) {
    const std::optional<Space> space = space_named(tokens_.peek());
    if (!space) {
      tokens_.fail_for_lack_of("a declaration");
    }
    tokens_.take();
    declared.space = *space;
    Word elements = 1;
    bool describes_pointee = false;
    while (tokens_.at_directive()) {
      const std::string_view word = tokens_.take().substr(1);
      if (word == "align") {
        const Word alignment = tokens_.take_integer();
        if (!std::has_single_bit(alignment) || alignment > 4096) {
          tokens_.fail("an alignment must be a power of two, up to 4096");
        }
        declared.alignment = describes_pointee ? declared.alignment : alignment;
      } else if (word == "attribute") {
        skip_past(")");
      } else if (word == "v2" || word == "v4") {
        elements = word == "v2" ? 2 : 4;
      } else if (const auto type = index_in<type_names>(word)) {
        declared.type = static_cast<Type>(*type);
      }
      describes_pointee = describes_pointee || word == "ptr";
    }
    declared.size = elements * static_cast<Word>(width_of(declared.type) / 8);
    declared.alignment = std::max(declared.alignment, declared.size);
    if (declared.space == Space::reg && elements > 1) {
      declared.type = Type::none;
    }
  }

  Declaration declarator(Declaration declared) {
    count_item();
    declared.name = tokens_.take_name();
    if (tokens_.accept("<")) {
      declared.numbered = tokens_.take_integer();
      tokens_.expect(">");
    }
    while (tokens_.accept("[")) {
      const Word length = tokens_.peek() == "]" ? 0 : tokens_.take_integer();
      if (Bits{declared.size} * length > max_variable_bytes) {
        tokens_.fail(fmt::format("a variable has more than {} MiB", max_variable_bytes >> 20));
      }
      declared.size *= length;
      tokens_.expect("]");
    }
    if (tokens_.accept("=")) {
      initializer(declared);
    }
    return declared;
  }

  void declarations(Declaration common, std::vector<Declaration>& into) {
    attributes(common);
    do {
      into.push_back(declarator(common));
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  void initializer(Declaration& declared) {
    const bool is_list = tokens_.accept("{");
    do {
      InitialValue value{address_or_number()};
      if (tokens_.accept("(")) {
        value = {.term = address_or_number(), .byte = std::countr_zero(value.term.value) / 8 % 8};
        tokens_.expect(")");
      }
      declared.initial.push_back(value);
    } while (is_list && tokens_.accept(","));
    if (is_list) {
      tokens_.expect("}");
    }
    const Word needed = declared.initial.size() * static_cast<Word>(width_of(declared.type) / 8);
    if (declared.size != 0 && needed > declared.size) {
      tokens_.fail("a variable has more initial values than elements");
    }
    declared.size = std::max(declared.size, needed);
  }

  /// Only global and constant variables can be named here, and their addresses are generic.
  Term address_or_number() {
    if (!tokens_.accept("generic")) {
      return term();
    }
    tokens_.expect("(");
    Term address = term();
    tokens_.expect(")");
    add_offset(address);
    return address;
  }

  std::size_t parameter_list(FunctionSyntax& function) {
    const std::size_t before = function.declarations.size();
    if (tokens_.accept("(") && !tokens_.accept(")")) {
      do {
        Declaration parameter;
        attributes(parameter);
        function.declarations.push_back(declarator(parameter));
      } while (tokens_.accept(","));
      tokens_.expect(")");
    }
    return function.declarations.size() - before;
  }

  FunctionSyntax function(Linkage linkage) {
    count_item();
    FunctionSyntax function{.linkage = linkage};
    function.results = parameter_list(function);
    function.name = tokens_.take_name();
    function.parameters = parameter_list(function);
    // Such as .maxntid 256, 1, 1.
    while (tokens_.at_directive() || tokens_.at_number() || tokens_.peek() == ",") {
      if (tokens_.take() == ".pragma") {
        skip_past(";");
      }
    }
    if (!tokens_.accept(";")) {
      tokens_.expect("{");
      function.defined = true;
      body(function);
    }
    return function;
  }

  void body(FunctionSyntax& function) {
    location_ = 0;
    for (std::vector<std::uint32_t> open{0}; !open.empty();) {
      if (tokens_.accept("{")) {
        count_item();
        if (open.size() == max_nesting) {
          tokens_.fail(fmt::format("scopes are nested more than {} deep", max_nesting));
        }
        function.enclosing.push_back(open.back());
        open.push_back(static_cast<std::uint32_t>(function.enclosing.size() - 1));
      } else if (tokens_.accept("}")) {
        open.pop_back();
      } else if (tokens_.accept(".loc")) {
        location();
      } else if (tokens_.accept(".pragma")) {
        skip_past(";");
      } else if (tokens_.at_directive()) {
        declarations({.scope = open.back()}, function.declarations);
      } else if (!tokens_.accept(";")) {
        statement(function, open.back());
      }
    }
  }

  using Position = std::tuple<Word, Word, Word>;

  Position position() {
    return Position{tokens_.take_integer(), tokens_.take_integer(), tokens_.take_integer()};
  }

  /// `inlined_at` means the latest .loc with that position, which has its own chain.
  void location() {
    count_item();
    const Position own = position();
    std::uint32_t caller = 0;
    while (tokens_.accept(",")) {
      if (tokens_.accept("inlined_at")) {
        caller = latest_at_[position()];
      } else {
        tokens_.expect("function_name");
        term();
      }
    }
    auto& locations = module_.lines.locations;
    location_ = static_cast<std::uint32_t>(locations.size());
    const auto clamped = [](Word number) {
      return static_cast<int>(std::min<Word>(number, std::numeric_limits<int>::max()));
    };
    const auto [file, line, column] = own;
    locations.push_back({file, clamped(line), clamped(column), caller});
    latest_at_[own] = location_;
  }

  void statement(FunctionSyntax& function, std::uint32_t scope) {
    count_item();
    Statement statement{.scope = scope, .location = location_};
    if (tokens_.accept("@")) {
      statement.guard = term();
    }
    statement.opcode = tokens_.take_name();
    if (tokens_.accept(":")) {
      label(function, {scope, statement.opcode});
      return;
    }
    while (tokens_.at_directive()) {
      count_item();
      statement.qualifiers.push_back(tokens_.take().substr(1));
    }
    const Tokens start = tokens_;
    try {
      statement.arguments = arguments();
    } catch (const BadPtx&) {
      tokens_ = start;
      // An exception is slow, so that a text made of nothing else must soon reach the limit.
      count_item(100);
      skip_operands();
    }
    function.statements.push_back(std::move(statement));
  }

  void label(FunctionSyntax& function, const ScopedName& name) {
    if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) {
      skip_past(";");
    } else if (tokens_.accept(".branchtargets")) {
      do {
        count_item();
        function.branch_tables[name].push_back(tokens_.take_name());
      } while (tokens_.accept(","));
      tokens_.expect(";");
    } else if (!function.labels.emplace(name, function.statements.size()).second) {
      tokens_.fail("a label is defined twice");
    }
  }

  std::vector<Argument> arguments() {
    std::vector<Argument> list;
    if (tokens_.peek() != ";") {
      do {
        list.push_back(argument());
      } while (tokens_.accept(","));
    }
    tokens_.expect(";");
    return list;
  }

  Argument argument() {
    using enum Argument::Shape;
    if (tokens_.accept("[")) {
      return {address, terms_up_to("]")};
    }
    if (tokens_.accept("{")) {
      return {vector, terms_up_to("}")};
    }
    if (tokens_.accept("(")) {
      return {parameters, tokens_.accept(")") ? std::vector<Term>{} : terms_up_to(")")};
    }
    const Term first = term();
    return tokens_.accept("|") ? Argument{pair, {first, term()}} : Argument{single, {first}};
  }

  std::vector<Term> terms_up_to(std::string_view end) {
    std::vector<Term> terms;
    do {
      terms.push_back(term());
    } while (tokens_.accept(","));
    tokens_.expect(end);
    return terms;
  }

  Term term() {
    count_item();
    const bool negated = tokens_.accept("!");
    Term term;
    if (tokens_.at_name()) {
      term.name = tokens_.take();
      term.component = tokens_.at_directive() ? tokens_.take().substr(1) : "";
    } else {
      term = signed_number();
    }
    term.negated = negated;
    add_offset(term);
    return term;
  }

  Term signed_number() {
    const bool minus = tokens_.accept("-");
    Term number = tokens_.take_number();
    if (minus) {
      const bool is_integer = number.literal == Type::none;
      const Word sign = is_integer ? 0 : Word{1} << (width_of(number.literal) - 1);
      number.value = is_integer ? -number.value : number.value ^ sign;
    }
    return number;
  }

  void add_offset(Term& term) {
    while (term.literal == Type::none && (tokens_.accept("+") || tokens_.peek() == "-")) {
      term.value += signed_number().value;
    }
  }

  void skip_operands() {
    for (int depth = 0; depth > 0 || !tokens_.accept(";");) {
      if (tokens_.peek() == ";" || (depth == 0 && tokens_.peek() == "}")) {
        tokens_.fail_for_lack_of(depth == 0 ? "';'" : "'}'");
      }
      const std::string_view token = tokens_.take();
      depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    }
  }

  void skip_past(std::string_view end) {
    while (tokens_.take() != end) {
    }
  }

  void count_item(std::size_t weight = 1) {
    items_ += weight;
    if (items_ > max_ptx_items) {
      tokens_.fail(fmt::format("more than {} instructions, operands and values", max_ptx_items));
    }
  }

  Tokens tokens_;
  ModuleSyntax module_;
  std::map<Position, std::uint32_t> latest_at_;
  std::uint32_t location_ = 0;
  std::size_t items_ = 0;
};

}  // namespace

ModuleSyntax parse(std::string_view text) {
  if (text.size() > max_ptx_bytes) {
    throw BadPtx(fmt::format("the PTX of one source file has {} MiB; the limit is {} MiB",
                             text.size() >> 20, max_ptx_bytes >> 20));
  }
  return Parser(text).module();
}

}  // namespace atomverify::ptx
