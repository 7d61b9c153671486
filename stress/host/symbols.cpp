#include "host/symbols.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <filesystem>

#include "findings/source_line.hpp"
#include "symbol_names.hpp"

namespace atomverify {
namespace {

/// The module carries its own debug information, so none is looked for elsewhere.
constexpr Dwfl_Callbacks callbacks{.find_debuginfo = [](Dwfl_Module*, void**, const char*,
                                                        Dwarf_Addr, const char*, const char*,
                                                        GElf_Word, char**) { return -1; }};

bool is_users(const SourceLine& source) {
  return source.line > 0 && origin_of(source.file) != Origin::toolchain;
}

/// Null if no unit has the code. clang's index of addresses leaves out some functions.
Dwarf_Die* unit_at(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit != nullptr && dwarf_haspc(unit, address - bias) <= 0) {
    unit = dwfl_module_nextcu(module, unit, &bias);
  }
  return unit;
}

/// The line of the instruction, then those of the calls that were inlined around it.
std::vector<SourceLine> lines_at(Dwfl_Module* module, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = unit_at(module, address, bias);
  Dwarf_Line* row = unit == nullptr ? nullptr : dwarf_getsrc_die(unit, address - bias);
  if (row == nullptr) {
    return {};
  }
  std::vector<SourceLine> lines;
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  const auto add = [&](const char* file, int line) {
    lines.push_back({source_name(file, folder), line});
  };
  int line = 0;
  dwarf_lineno(row, &line);
  add(dwarf_linesrc(row, nullptr, nullptr), line);

  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(unit, &files, nullptr) != 0) {
    return lines;
  }
  const auto add_inlined_calls = [&](const auto& self, Dwarf_Die& scope) -> void {
    Dwarf_Die child;
    for (int more = dwarf_child(&scope, &child); more == 0;
         more = dwarf_siblingof(&child, &child)) {
      // A function of a local class lies within its parent's entry, though not within its code.
      self(self, child);
      if (dwarf_tag(&child) == DW_TAG_inlined_subroutine &&
          dwarf_haspc(&child, address - bias) > 0) {
        add(dwarf_filesrc(files, number_in(child, DW_AT_call_file), nullptr, nullptr),
            static_cast<int>(number_in(child, DW_AT_call_line)));
      }
    }
  };
  add_inlined_calls(add_inlined_calls, *unit);
  return lines;
}

}  // namespace

std::string source_name(const char* file, const char* folder) {
  std::string name = std::filesystem::path(file == nullptr ? "" : file).lexically_normal();
  if (folder != nullptr && name.starts_with(std::string(folder) + '/')) {
    name.erase(0, std::string_view(folder).size() + 1);
  }
  return name;
}

Dwarf_Word number_in(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

Symbols::Symbols(const void* within) : session_(dwfl_begin(&callbacks), dwfl_end), within_(within) {
  Dl_info module{};
  dladdr(within, &module);
  dwfl_report_elf(session_.get(), "subject", module.dli_fname, -1,
                  reinterpret_cast<GElf_Addr>(module.dli_fbase), false);
  dwfl_report_end(session_.get(), nullptr, nullptr);
}

SourceLine Symbols::line_of(std::span<const void* const> stack) const {
  for (const void* frame : stack) {
    const Dwarf_Addr call = reinterpret_cast<Dwarf_Addr>(frame) - 1;
    const std::vector<SourceLine> lines = lines_at(dwfl_addrmodule(session_.get(), call), call);
    if (const auto line = std::ranges::find_if(lines, is_users); line != lines.end()) {
      return *line;
    }
  }
  return {};
}

std::vector<Symbols::Function> Symbols::functions() const {
  Dwfl_Module* module = dwfl_addrmodule(session_.get(), reinterpret_cast<Dwarf_Addr>(within_));
  std::vector<Function> functions;
  for (int index = 1, count = dwfl_module_getsymtab(module); index < count; ++index) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    GElf_Word section = 0;
    const char* name =
        dwfl_module_getsym_info(module, index, &symbol, &address, &section, nullptr, nullptr);
    const int type = name == nullptr ? STT_OBJECT : GELF_ST_TYPE(symbol.st_info);
    // What an assembler source exports often has no type.
    if (type != STT_FUNC && (type != STT_NOTYPE || GELF_ST_BIND(symbol.st_info) == STB_LOCAL)) {
      continue;
    }
    const std::string_view versioned(name);
    Function& function = functions.emplace_back();
    function.name = versioned.substr(0, versioned.find('@'));
    function.imported = symbol.st_shndx == SHN_UNDEF;
    Dwarf_Addr bias = 0;
    if (Dwarf_Die* unit = function.imported ? nullptr : unit_at(module, address, bias)) {
      function.unit = dwarf_dieoffset(unit);
      const int language = dwarf_srclang(unit);
      function.in_fortran = language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
                            language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
                            language == DW_LANG_Fortran08;
    }
  }
  return functions;
}

std::string Symbols::variable_at(const void* address) const {
  const auto at = reinterpret_cast<GElf_Addr>(address);
  GElf_Off offset = 0;
  GElf_Sym symbol;
  const char* mangled = dwfl_module_addrinfo(dwfl_addrmodule(session_.get(), at), at, &offset,
                                             &symbol, nullptr, nullptr, nullptr);
  if (mangled == nullptr || offset >= symbol.st_size) {
    return "";
  }
  std::string name = mangled;
  constexpr std::string_view critical = ".gomp_critical_user_";
  if (name.starts_with(critical)) {
    name.erase(0, critical.size());
    return "critical(" + name.substr(0, name.find('.')) + ")";
  }
  return variable_name(name.substr(0, name.find('.')), offset);
}

}  // namespace atomverify
