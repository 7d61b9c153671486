#include "starter/declarations.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cctype>
#include <sstream>

#include "adapter/tool.hpp"
#include "starter/constraints.hpp"
#include "starter/names.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify::starter {
namespace {

/// Qualified names and punctuation.
using Pieces = std::vector<std::string>;

Pieces split(const std::string& text, const char* dropped, const char* kept = "") {
  const boost::tokenizer<boost::char_separator<char>> pieces(
      text, boost::char_separator<char>(dropped, kept));
  return {pieces.begin(), pieces.end()};
}

Pieces pieces_of(const std::string& text) { return split(text, " ", "*&<>()[]{},=."); }

bool is_name(const std::string& piece) {
  return !piece.empty() && std::ranges::all_of(piece, is_in_name);
}

std::string joined(const Pieces& pieces) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    text += (i > 0 && is_name(pieces[i - 1]) && is_name(pieces[i]) ? " " : "") + pieces[i];
  }
  return text;
}

/// Gathers one parameter from its pieces outside brackets, and those within.
class ParameterReader {
 public:
  void add(const std::string& piece, bool nested) {
    static const std::set<std::string> dropped{"volatile", "__restrict", "__restrict__", "restrict",
                                               "struct",   "union",      "enum"};
    if (parameter_.is_optional || (!nested && dropped.contains(piece))) {
      return;
    }
    if (nested) {
      type_.push_back(piece);
      parameter_.passing = piece == "[" ? Passing::other : parameter_.passing;
    } else if (piece == "=" || piece == ".") {
      parameter_.is_optional = true;
    } else if (piece == "const") {
      parameter_.is_const = parameter_.is_const || parameter_.passing == Passing::value;
    } else if (piece == "*" || piece == "&") {
      parameter_.passing = parameter_.passing == Passing::pointer ? Passing::other
                           : piece == "*"                         ? Passing::pointer
                                                                  : Passing::reference;
    } else {
      type_.push_back(piece);
    }
  }

  Parameter finish() {
    static const std::set<std::string> keywords{"char", "short", "int", "long", "double"};
    if (type_.size() > 1 && is_name(type_.back()) && !keywords.contains(type_.back()) &&
        type_.back().find(':') == std::string::npos) {
      parameter_.name = type_.back();
      type_.pop_back();
    }
    parameter_.type = joined(type_);
    return parameter_;
  }

 private:
  Parameter parameter_;
  Pieces type_;
};

/// Of a list in brackets, as Ctags prints it.
Parameters parameters_in(const std::string& list) {
  Parameters parameters;
  ParameterReader reader;
  int depth = 0;
  for (const std::string& piece : pieces_of(list)) {
    const bool opens = piece.find_first_of("(<[{") == 0;
    const bool closes = piece.find_first_of(")>]}") == 0;
    if (depth == 1 && (closes || piece == ",")) {
      parameters.push_back(std::exchange(reader, {}).finish());
      if (closes) {
        break;
      }
    } else if (depth > 0) {
      reader.add(piece, opens || depth > 1);
    }
    depth += static_cast<int>(opens) - static_cast<int>(closes);
  }
  std::erase_if(parameters, [](const Parameter& parameter) {
    return parameter.passing == Passing::value &&
           (parameter.type.empty() || parameter.type == "void");
  });
  return parameters;
}

/// Where a line of the preprocessed text came from.
struct Origin {
  int depth = 0;
  bool is_standard = false;
};

/// Takes the macros and the line markers out of a preprocessor's output, and leaves the library's
/// code for Ctags.
class Preprocessed {
 public:
  Preprocessed(const std::string& text, Declarations& declarations) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      note_names(line);
      if (line.starts_with("# ")) {
        follow_marker(line);
      } else if (line.starts_with(library_mark)) {
        in_library_ = true;
        origin_.depth = 0;
      } else if (line.starts_with("#define ")) {
        define(line.substr(line.find(' ') + 1), declarations);
      } else if (line.starts_with("#undef ")) {
        macros_.erase(line.substr(line.find(' ') + 1));
        declarations.constants.erase(line.substr(line.find(' ') + 1));
      } else if (in_library_ && !line.starts_with('#')) {
        code_ += line + '\n';
        origins_.push_back(origin_);
        declarations.knows_cxx |= !origin_.is_standard && origin_.depth == 1 &&
                                  line.find("extern \"C") != std::string::npos;
      }
    }
    blank_constraints(code_);
    for (const auto& [name, macro] : macros_) {
      declarations.functions.push_back(macro);
    }
  }

  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] Origin origin_of(std::size_t line) const { return origins_.at(line - 1); }

  /// The names with "atomic" that only the headers that the user named put before a parenthesis.
  [[nodiscard]] std::set<std::string> own_names() const {
    std::set<std::string> names;
    for (const auto& [name, is_own] : names_) {
      if (is_own && !sounds_private(name) && meaning_of(name)) {
        names.insert(name);
      }
    }
    return names;
  }

 private:
  void note_names(const std::string& line) {
    if (line.find("tomic") == std::string::npos || line.starts_with('#')) {
      return;
    }
    const Pieces pieces = pieces_of(line);
    for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
      if (pieces[i + 1] == "(" && is_name(pieces[i]) && sounds_atomic(pieces[i])) {
        bool& is_own =
            names_.try_emplace(pieces[i].substr(pieces[i].rfind(':') + 1), true).first->second;
        is_own = is_own && in_library_ && origin_.depth == 1;
      }
    }
  }

  /// Such as `# 1 "file.h" 1 3`, where the flag 1 enters a file, and 2 returns to one.
  void follow_marker(const std::string& line) {
    const std::string flags = line.substr(line.rfind('"') + 1);
    origin_.depth += flags.starts_with(" 1") ? 1 : flags.starts_with(" 2") ? -1 : 0;
    origin_.is_standard = std::ranges::any_of(standard_folders_, [&](const std::string& folder) {
      return line.find(folder) != std::string::npos;
    });
  }

  void define(const std::string& definition, Declarations& declarations) {
    const std::size_t end = std::min(definition.find_first_of("( "), definition.size());
    Function macro{.name = definition.substr(0, end), .depth = origin_.depth};
    const std::string rest = definition.substr(end);
    if (rest.starts_with('(')) {
      macro.kind = Callable::macro;
      for (const std::string& name : split(rest.substr(1, rest.find(')') - 1), ", ")) {
        macro.parameters.push_back({.name = name, .is_optional = name.ends_with("...")});
      }
    } else {
      macro.kind = Callable::alias;
      declarations.constants[macro.name];
      const Pieces body = pieces_of(rest);
      if (body.size() != 1 || !is_name(body[0]) ||
          std::isdigit(static_cast<unsigned char>(body[0][0])) != 0) {
        return;
      }
    }
    if (in_library_ && !origin_.is_standard && meaning_of(macro.name)) {
      macros_[macro.name] = macro;
    }
  }

  Pieces standard_folders_{"/include/c++/", "/lib/gcc/", "/lib/clang/",
                           (header_folder() / "atomverify/").string()};
  std::string code_;
  std::vector<Origin> origins_;
  std::map<std::string, Function> macros_;
  std::map<std::string, bool> names_;
  Origin origin_;
  bool in_library_ = false;
};

std::string run_ctags(const std::filesystem::path& source) {
  auto program = find_program("ctags-universal");
  program = program ? program : find_program("ctags");
  const char* remedy = "verify init needs Universal Ctags; install the package universal-ctags";
  if (!program) {
    throw Error("{}", remedy);
  }
  const auto [status, tags, errors] =
      Tool({.command = {*program, "--quiet", "--options=NONE", "--language-force=C++",
                        "--kinds-C++=cefgpstuv", "--fields=KSais", "--excmd=number", "--sort=no",
                        "--fields-C++=+{template}{properties}", "-f", "-", source.filename()},
            .log = source.parent_path() / "ctags.log",
            .directory = source.parent_path()})
          .finish();
  if (!status.succeeded()) {
    throw Error("{} failed: {}\n{}", program->string(), errors, remedy);
  }
  return tags;
}

/// A line of Ctags' output.
struct Tag {
  explicit Tag(const std::string& text) {
    const Pieces columns = split(text, "\t");
    name = columns.at(0);
    line = std::stoul(columns.at(2));
    kind = columns.at(3);
    for (std::size_t i = 4; i < columns.size(); ++i) {
      const std::size_t colon = columns[i].find(':');
      fields[columns[i].substr(0, colon)] = columns[i].substr(colon + 1);
    }
    in_class = fields.contains("class") || fields.contains("struct") || fields.contains("union");
    const std::string path = field("namespace") + field("class") + field("struct") +
                             field("union") + field("enum") + field("function");
    for (const std::string& part : split(path, ":")) {
      scope += part.starts_with("__anon") ? "" : part + "::";
    }
  }

  [[nodiscard]] std::string field(const std::string& key) const {
    return fields.contains(key) ? fields.at(key) : "";
  }
  [[nodiscard]] bool is(std::string_view property) const {
    return field("properties").find(property) != std::string::npos;
  }

  std::string name, kind, scope;
  std::size_t line = 0;
  bool in_class = false;
  std::map<std::string, std::string> fields;
};

void take_tag(const Tag& tag, Origin origin, Declarations& declarations) {
  if (tag.fields.contains("function") || tag.name.starts_with("__anon") ||
      (tag.fields.contains("access") && tag.field("access") != "public")) {
    return;
  }
  const Parameters template_parameters = parameters_in(tag.field("template"));
  declarations.knows_cxx |=
      !origin.is_standard &&
      (tag.fields.contains("namespace") || tag.kind == "class" || tag.fields.contains("template"));
  if (tag.kind == "function" || tag.kind == "prototype") {
    const bool is_constructor = tag.scope.ends_with(tag.name + "::");
    if (!origin.is_standard && !tag.is("delete") && !tag.is("specialization") &&
        (is_constructor || meaning_of(tag.name))) {
      const bool is_member = tag.in_class && !tag.is("static");
      declarations.functions.push_back(
          {tag.scope, tag.name, is_member ? Callable::member : Callable::function,
           template_parameters, parameters_in(tag.field("signature")), origin.depth});
    }
  } else if (tag.kind == "enumerator" || tag.kind == "variable") {
    const bool is_listed = tag.kind == "enumerator" && !tag.scope.empty();
    declarations.constants[tag.scope + tag.name] =
        is_listed ? tag.scope.substr(0, tag.scope.size() - 2) : "";
  } else {
    const TypeKind kind = tag.kind == "enum"      ? TypeKind::enumeration
                          : tag.kind == "typedef" ? TypeKind::alias
                                                  : TypeKind::record;
    declarations.types.try_emplace(tag.scope + tag.name,
                                   Type{kind, template_parameters, tag.fields.contains("inherits"),
                                        origin.is_standard, origin.depth, tag.is("scopedenum")});
  }
}

/// Looks a type up as the compiler would, from the scope outwards. Ctags does not follow `using`,
/// so failing that it takes one from anywhere in the library's namespace.
std::string qualified_name(const std::string& name, const std::string& scope,
                           const std::map<std::string, Type>& types) {
  for (std::size_t end = scope.size(); end > 0; --end) {
    if (const std::string outer = scope.substr(0, end);
        outer.ends_with("::") && types.contains(outer + name)) {
      return outer + name;
    }
  }
  if (scope.empty() || types.contains(name) || !is_name(name)) {
    return name;
  }
  const std::string library = scope.substr(0, scope.find("::") + 2);
  for (auto type = types.lower_bound(library);
       type != types.end() && type->first.starts_with(library); ++type) {
    if (type->second.kind != TypeKind::alias && type->first.ends_with("::" + name)) {
      return type->first;
    }
  }
  return name;
}

std::string qualified(const std::string& type, const Function& function,
                      const Declarations& declarations) {
  Pieces pieces = pieces_of(type);
  for (std::string& piece : pieces) {
    if (std::ranges::count(function.template_parameters, piece, &Parameter::name) == 0) {
      piece = qualified_name(piece, function.scope, declarations.types);
    }
  }
  return joined(pieces);
}

}  // namespace

Declarations declarations_in(const std::string& preprocessed, const std::filesystem::path& folder) {
  Declarations declarations;
  const Preprocessed text(preprocessed, declarations);
  write_whole(folder / "library.ii", text.code());
  declarations.unread = text.own_names();
  for (const std::string& line : split(run_ctags(folder / "library.ii"), "\n")) {
    const Tag tag(line);
    declarations.unread.erase(tag.name);
    take_tag(tag, text.origin_of(tag.line), declarations);
  }
  for (Function& function : declarations.functions) {
    for (Parameters* list : {&function.parameters, &function.template_parameters}) {
      for (Parameter& parameter : *list) {
        parameter.type = qualified(parameter.type, function, declarations);
      }
    }
  }
  return declarations;
}

bool mentions(const std::string& type, const std::string& name) {
  return std::ranges::count(pieces_of(type), name) > 0;
}

std::string substituted(const std::string& type, const std::string& name, const std::string& text) {
  Pieces pieces = pieces_of(type);
  std::ranges::replace(pieces, name, text);
  return joined(pieces);
}

}  // namespace atomverify::starter
