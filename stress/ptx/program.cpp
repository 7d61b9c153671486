#include "ptx/program.hpp"

#include <fmt/core.h>

#include <cstring>

#include "ptx/decoder.hpp"

namespace atomverify::ptx {
namespace {

constexpr Word function_spacing = 16;

std::optional<Symbol> symbol_in(const std::map<std::string_view, Symbol>& symbols,
                                std::string_view name) {
  const auto found = symbols.find(name);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

/// First gives every symbol its address, and then fills in what may refer to any of them.
class Program::Linking {
 public:
  Linking(Program& program, LinkedImage& image) : program_(program), image_(image) {
    for (Module& module : image.modules) {
      syntax_.push_back(parse(module.text));
      module.lines = std::move(syntax_.back().lines);
      program.architecture_ = std::max(program.architecture_, syntax_.back().architecture);
    }
  }

  void run() {
    // Of those with one name, the first counts.
    for (const Linkage linkage :
         {Linkage::internal, Linkage::visible, Linkage::weak, Linkage::external}) {
      for (std::size_t i = 0; i < syntax_.size(); ++i) {
        declare(syntax_[i], image_.modules[i], linkage);
      }
    }
    for (const std::function<void()>& step : second_pass_) {
      step();
    }
  }

 private:
  void declare(const ModuleSyntax& syntax, Module& module, Linkage linkage) {
    Symbols& symbols = linkage == Linkage::internal ? module.internal : image_.exported;
    for (const Declaration& variable : syntax.variables) {
      const bool has_storage = variable.type != Type::none && variable.space != Space::reg &&
                               variable.space != Space::local &&
                               (linkage != Linkage::external || variable.space == Space::shared);
      if (variable.linkage == linkage && has_storage && !symbols.contains(variable.name)) {
        const Symbol symbol = symbols[variable.name] = allocate(variable);
        second_pass_.emplace_back([&, symbol] { initialize(variable, symbol, module); });
      }
    }
    for (const FunctionSyntax& source : syntax.functions) {
      // A prototype of a function that the image defines comes too late to count.
      if ((source.defined ? source.linkage : Linkage::external) != linkage ||
          symbols.contains(source.name)) {
        continue;
      }
      symbols[source.name].address = code_window + function_spacing * program_.functions_.size();
      Function& function =
          program_.functions_.emplace_back(Function{.name = source.name, .lines = &module.lines});
      if (source.defined) {
        second_pass_.emplace_back([&] {
          decode(source, function, linker_for(module));
          for (Instruction& instruction : function.code) {
            instruction.number = program_.instructions_++;
          }
        });
      }
    }
  }

  Linker linker_for(const Module& module) {
    return {[&](std::string_view name) { return resolve(name, module); },
            [&](const Declaration& variable) {
              const Symbol symbol = allocate(variable);
              initialize(variable, symbol, module);
              return symbol;
            }};
  }

  [[nodiscard]] std::optional<Symbol> resolve(std::string_view name, const Module& module) const {
    const std::optional<Symbol> internal = symbol_in(module.internal, name);
    return internal ? internal : symbol_in(image_.exported, name);
  }

  Symbol allocate(const Declaration& variable) {
    Memory& memory = program_.memory_;
    Word address = shared_window + dynamic_shared_start;
    if (variable.space != Space::shared) {
      address =
          memory.allocate({0, variable.size, variable.space == Space::constant, variable.name});
    } else if (variable.linkage != Linkage::external) {
      address = memory.allocate_shared(variable.size, variable.alignment, variable.name);
    }
    if (address == 0) {
      throw BadPtx(fmt::format("the variables do not fit into {} MiB", max_global_bytes >> 20));
    }
    return {variable.space, address, variable.size};
  }

  void initialize(const Declaration& variable, const Symbol& symbol, const Module& module) const {
    const auto size = static_cast<std::size_t>(width_of(variable.type) / 8);
    for (std::size_t i = 0; i < variable.initial.size() && symbol.space != Space::shared; ++i) {
      const auto& [term, byte] = variable.initial[i];
      const std::optional<Symbol> named = term.name.empty() ? Symbol{} : resolve(term.name, module);
      if (!named) {
        throw BadPtx(
            fmt::format("an initial value names '{:.80}', which is not defined", term.name));
      }
      const Bits value = (named->address + term.value) >> (8 * byte.value_or(0));
      std::memcpy(bytes_at(symbol.address + i * size), &value, size);
    }
  }

  Program& program_;
  LinkedImage& image_;
  std::vector<ModuleSyntax> syntax_;
  std::vector<std::function<void()>> second_pass_;
};

Image Program::link(std::vector<std::string> texts) {
  LinkedImage& image = images_.emplace_back();
  for (std::string& text : texts) {
    image.modules.push_back({std::move(text)});
  }
  Linking(*this, image).run();
  return images_.size() - 1;
}

std::optional<Symbol> Program::find(Image image, std::string_view name) const {
  for (const Module& module : images_.at(image).modules) {
    if (const std::optional<Symbol> symbol = symbol_in(module.internal, name)) {
      return symbol;
    }
  }
  return symbol_in(images_[image].exported, name);
}

const Function* Program::function_at(Word address) const {
  const Word index = (address - code_window) / function_spacing;
  return address % function_spacing == 0 && index < functions_.size() ? &functions_[index]
                                                                      : nullptr;
}

const Function* Program::function(Image image, std::string_view name) const {
  const Function* found = function_at(find(image, name).value_or(Symbol{}).address);
  return found == nullptr || found->code.empty() ? nullptr : found;
}

}  // namespace atomverify::ptx
