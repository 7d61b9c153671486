#include "explore/native/module_code.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "explore/native/code_tracking.hpp"
#include "host/symbols.hpp"

namespace atomverify {
namespace {

using Function = ModuleCode::Function;
using Mark = CodeTracking::Mark;

/// From a call's relocation to the address that it returns to, on x86-64 and AArch64 alike.
constexpr std::uint64_t to_return_address = 4;

using ElfFile = std::unique_ptr<Elf, int (*)(Elf*)>;

/// Null if it cannot be read, which libelf takes for an empty file.
ElfFile open_elf(const std::string& path) {
  elf_version(EV_CURRENT);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  ElfFile elf(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr), elf_end);
  elf_cntl(elf.get(), ELF_C_FDREAD);
  close(descriptor);
  return elf;
}

GElf_Shdr header_of(Elf_Scn* section) {
  GElf_Shdr header{};
  gelf_getshdr(section, &header);
  return header;
}

template <class Functions>
auto* function_at(Functions& functions, std::uint64_t address) {
  const auto after = std::ranges::upper_bound(functions, address, {}, &Function::start);
  return after != functions.begin() && address < (after - 1)->end ? &*(after - 1) : nullptr;
}

/// Reads a module's functions from its symbols and relocations.
class FunctionReader {
 public:
  explicit FunctionReader(Elf* elf) : elf_(elf) {
    GElf_Ehdr header{};
    gelf_getehdr(elf, &header);
    is_x86_ = header.e_machine == EM_X86_64;
  }

  std::vector<Function> read() {
    for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf_, each)) != nullptr;) {
      if (header_of(each).sh_type == SHT_SYMTAB) {
        read_symbols(each);
      }
    }
    for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf_, each)) != nullptr;) {
      const GElf_Shdr header = header_of(each);
      if (header.sh_type != SHT_RELA || (header.sh_flags & SHF_ALLOC) != 0 ||
          (header_of(elf_getscn(elf_, header.sh_info)).sh_flags & SHF_EXECINSTR) == 0) {
        continue;
      }
      Elf_Data* data = elf_getdata(each, nullptr);
      GElf_Rela relocation;
      for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
        read_relocation(relocation);
      }
    }
    for (Function& function : functions_) {
      std::ranges::sort(function.block_hooks);
      std::ranges::sort(function.other_calls);
    }
    return std::move(functions_);
  }

 private:
  void read_symbols(Elf_Scn* table) {
    symbols_ = elf_getdata(table, nullptr);
    names_ = header_of(table).sh_link;
    std::map<std::uint64_t, GElf_Sym> by_address;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols_, i, &symbol) != nullptr; ++i) {
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0 &&
          symbol.st_shndx != SHN_UNDEF) {
        by_address[symbol.st_value] = symbol;
      }
    }
    for (const auto& [address, each] : by_address) {
      functions_.push_back({address, address + each.st_size});
      if (is_x86_) {
        read_immediates(bytes_from(each.st_shndx, address, each.st_size), functions_.back());
      }
    }
  }

  /// Fewer, where the section ends.
  [[nodiscard]] std::span<const unsigned char> bytes_from(std::size_t index, std::uint64_t address,
                                                          std::size_t count) const {
    Elf_Scn* section = elf_getscn(elf_, index);
    const Elf_Data* data = elf_getdata(section, nullptr);
    const std::uint64_t offset = address - header_of(section).sh_addr;
    if (data == nullptr || data->d_buf == nullptr || offset >= data->d_size) {
      return {};
    }
    return {static_cast<const unsigned char*>(data->d_buf) + offset,
            std::min<std::size_t>(count, data->d_size - offset)};
  }

  /// Of `movabs`. Other bytes that look like one only add a value to try.
  static void read_immediates(std::span<const unsigned char> code, Function& function) {
    for (std::size_t at = 0; at + 2 + sizeof(std::uint64_t) <= code.size(); ++at) {
      if ((code[at] & 0xFE) == 0x48 && (code[at + 1] & 0xF8) == 0xB8) {
        std::uint64_t immediate = 0;
        std::memcpy(&immediate, &code[at + 2], sizeof immediate);
        function.constants.push_back({ValueType::u64, immediate});
      }
    }
  }

  /// Nothing tells its size, so it is read as both.
  void read_floats(std::size_t section, std::uint64_t address, Function& function) const {
    for (const ValueType type : {ValueType::f32, ValueType::f64}) {
      const auto size = static_cast<std::size_t>(size_of(type));
      const std::span<const unsigned char> bytes = bytes_from(section, address, size);
      Bits bits = 0;
      if (bytes.size() == size && address % size == 0) {
        std::memcpy(&bits, bytes.data(), size);
      }
      if (bits != 0) {
        function.constants.push_back({type, bits});
      }
    }
  }

  void read_relocation(const GElf_Rela& relocation) {
    Function* function = function_at(functions_, relocation.r_offset);
    GElf_Sym symbol;
    if (function == nullptr ||
        gelf_getsym(symbols_, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) ==
            nullptr) {
      return;
    }
    const char* text = elf_strptr(elf_, names_, symbol.st_name);
    const std::string_view name = text == nullptr ? "" : text;
    if (name == "__sanitizer_cov_trace_pc") {
      function->block_hooks.push_back(relocation.r_offset);
      return;
    }
    // x86-64 counts from the end of the instruction.
    const std::uint64_t target =
        symbol.st_value + static_cast<std::uint64_t>(relocation.r_addend) + (is_x86_ ? 4 : 0);
    const bool is_defined = symbol.st_shndx != SHN_UNDEF;
    const Function* callee = is_defined ? function_at(functions_, target) : nullptr;
    const auto type = GELF_R_TYPE(relocation.r_info);
    const bool is_call = type == (is_x86_ ? R_X86_64_PLT32 : R_AARCH64_CALL26) ||
                         (callee != nullptr && callee->start == target);
    if (is_call && !name.starts_with("__tsan_func_") && !name.starts_with("_Unwind_")) {
      function->other_calls.push_back(relocation.r_offset);
    }
    if (callee != nullptr) {
      function->callees.insert(static_cast<std::size_t>(callee - functions_.data()));
    } else if (is_defined && (header_of(elf_getscn(elf_, symbol.st_shndx)).sh_flags &
                              (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) == SHF_ALLOC) {
      // An immediate operand after the address makes the target a byte short.
      read_floats(symbol.st_shndx, (target + 1) / 4 * 4, *function);
    }
  }

  Elf* elf_;
  bool is_x86_ = false;
  Elf_Data* symbols_ = nullptr;
  std::size_t names_ = 0;
  std::vector<Function> functions_;
};

/// Gives each instruction that matters to the user's lines around it.
class LineReader {
 public:
  LineReader(std::uintptr_t base, std::vector<Function> functions)
      : base_(base), functions_(std::move(functions)) {}

  std::vector<CodeReached> read(Dwarf* dwarf) {
    Dwarf_Die unit;
    for (Dwarf_CU* each = nullptr;
         dwarf_get_units(dwarf, each, &each, nullptr, nullptr, &unit, nullptr) == 0;) {
      Dwarf_Attribute attribute;
      folder_ = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
      samples_.clear();
      names_.clear();
      read_rows(unit);
      if (!samples_.empty() && dwarf_getsrcfiles(&unit, &files_, nullptr) == 0) {
        read_inlined_calls(unit);
      }
    }
    return std::move(code_);
  }

 private:
  struct Row {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    const char* file = nullptr;
    int line = 0;
    int column = 0;
  };

  struct Sample {
    Reached reached{};
    bool stays_in_place = false;
  };

  [[nodiscard]] Reached reach_of(std::uint64_t hook) const {
    const Mark mark = CodeTracking::mark_of(base_ + hook + to_return_address);
    return mark == Mark::none      ? Reached::never
           : mark == Mark::in_race ? Reached::in_race
                                   : Reached::alone;
  }

  void add(const char* file, int line, int column, Sample sample) {
    auto [name, is_new] = names_.try_emplace(file);
    if (is_new && file != nullptr && origin_of(file) == Origin::user) {
      name->second = source_name(file, folder_);
    }
    if (line > 0 && !name->second.empty()) {
      code_.push_back({{name->second, line}, column, sample.reached, sample.stays_in_place});
    }
  }

  static std::vector<Row> rows_of(Dwarf_Die& unit) {
    Dwarf_Lines* lines = nullptr;
    std::size_t count = 0;
    dwarf_getsrclines(&unit, &lines, &count);
    std::vector<Row> rows;
    for (std::size_t i = 0; i + 1 < count; ++i) {
      Dwarf_Line* line = dwarf_onesrcline(lines, i);
      Row row{.file = dwarf_linesrc(line, nullptr, nullptr)};
      bool ends_sequence = false;
      dwarf_lineendsequence(line, &ends_sequence);
      dwarf_lineaddr(line, &row.start);
      dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &row.end);
      dwarf_lineno(line, &row.line);
      dwarf_linecol(line, &row.column);
      if (!ends_sequence && row.start < row.end) {
        rows.push_back(row);
      }
    }
    return rows;
  }

  void read_rows(Dwarf_Die& unit) {
    const std::vector<Row> rows = rows_of(unit);
    for (const Row& row : rows) {
      const Function* function = function_at(functions_, row.start);
      if (function == nullptr || function->block_hooks.empty()) {
        continue;
      }
      const std::vector<std::uint64_t>& hooks = function->block_hooks;
      const auto hook_before = [&](std::uint64_t address) {
        const auto after = std::ranges::upper_bound(hooks, address);
        return after == hooks.begin() ? *after : *(after - 1);
      };
      const auto sample = [&](std::uint64_t address, std::uint64_t hook, bool stays_in_place) {
        add(row.file, row.line, row.column, samples_[address] = {reach_of(hook), stays_in_place});
      };
      const std::size_t known = samples_.size();
      for (const auto* calls : {&hooks, &function->other_calls}) {
        for (auto call = std::ranges::lower_bound(*calls, row.start);
             call != calls->end() && *call < row.end; ++call) {
          sample(*call, hook_before(*call), calls != &hooks);
        }
      }
      if (samples_.size() > known) {
        continue;
      }
      // The next block may begin with an instruction or two ahead of its hook.
      const auto next = std::ranges::upper_bound(hooks, row.start);
      const auto next_row =
          next == hooks.end() ? rows.end() : std::ranges::upper_bound(rows, *next, {}, &Row::end);
      const bool opens_next = next_row != rows.end() && &*next_row - &row <= 2 &&
                              next_row->line == row.line && next_row->file == row.file;
      sample(row.start, opens_next ? *next : hook_before(row.start), false);
    }
  }

  void read_inlined_calls(Dwarf_Die& scope) {
    Dwarf_Die child;
    for (int more = dwarf_child(&scope, &child); more == 0;
         more = dwarf_siblingof(&child, &child)) {
      read_inlined_calls(child);
      if (dwarf_tag(&child) != DW_TAG_inlined_subroutine) {
        continue;
      }
      const char* file = dwarf_filesrc(files_, number_in(child, DW_AT_call_file), nullptr, nullptr);
      const auto line = static_cast<int>(number_in(child, DW_AT_call_line));
      const auto column = static_cast<int>(number_in(child, DW_AT_call_column));
      Dwarf_Addr base = 0;
      Dwarf_Addr start = 0;
      Dwarf_Addr end = 0;
      for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&child, at, &base, &start, &end)) > 0;) {
        for (auto each = samples_.lower_bound(start); each != samples_.end() && each->first < end;
             ++each) {
          add(file, line, column, each->second);
        }
      }
    }
  }

  std::uintptr_t base_;
  std::vector<Function> functions_;
  std::vector<CodeReached> code_;

  // Of the unit.
  const char* folder_ = nullptr;
  Dwarf_Files* files_ = nullptr;
  std::map<std::uint64_t, Sample> samples_;
  /// Empty for a file that is not the user's.
  std::map<const char*, std::string> names_;
};

}  // namespace

ModuleCode::ModuleCode(const void* within) {
  Dl_info module{};
  dladdr(within, &module);
  path_ = module.dli_fname;
  base_ = reinterpret_cast<std::uintptr_t>(module.dli_fbase);
  functions_ = FunctionReader(open_elf(path_).get()).read();
}

LineCoverage ModuleCode::lines_reached() const {
  std::set<std::size_t> reached;
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    if (std::ranges::any_of(functions_[i].block_hooks, [&](std::uint64_t hook) {
          return CodeTracking::mark_of(base_ + hook + to_return_address) >= Mark::alone;
        })) {
      pending.push_back(i);
    }
  }
  if (pending.empty()) {
    return {std::string("no code that ran is instrumented, or the module has lost its symbols")};
  }
  if (functions_.back().end - functions_.front().start > CodeTracking::max_code_size) {
    return {std::string("the module has more than 32 MB of code")};
  }
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (reached.insert(index).second) {
      std::ranges::copy(functions_[index].callees, std::back_inserter(pending));
    }
  }
  std::vector<Function> functions;
  std::ranges::transform(reached, std::back_inserter(functions),
                         [&](std::size_t index) { return functions_[index]; });
  const ElfFile elf = open_elf(path_);
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr), dwarf_end);
  return coverage_of_lines(LineReader(base_, std::move(functions)).read(dwarf.get()));
}

std::vector<Constant> ModuleCode::constants_near(std::span<const CodeSite> sites) const {
  constexpr std::size_t most = 64;
  std::set<const Function*> functions;
  for (const CodeSite site : sites) {
    functions.insert(function_at(functions_, site - base_));
  }
  functions.erase(nullptr);
  std::vector<Constant> constants;
  for (const Function* function : functions) {
    for (const Constant& constant : function->constants) {
      if (constants.size() < most && std::ranges::count(constants, constant) == 0) {
        constants.push_back(constant);
      }
    }
  }
  return constants;
}

}  // namespace atomverify
