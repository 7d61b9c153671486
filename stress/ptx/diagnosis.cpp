#include "ptx/diagnosis.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "symbol_names.hpp"

namespace atomverify::ptx {
namespace {

namespace fs = std::filesystem;

/// With -rdc, nvcc puts the file's name in front of what is static.
std::string without_file(std::string_view symbol) {
  if (const std::size_t start = symbol.find("__Z");
      symbol.starts_with("__nv_static_") && start != std::string_view::npos) {
    symbol.remove_prefix(start + 1);
  }
  return std::string(symbol);
}

std::string fault_text(const Event& event) {
  const std::string& spelling = event.instruction->spelling;
  switch (event.fault) {
    case Fault::stray_access:
      if (event.instruction->space == Space::global && is_in_window(event.address, shared_window)) {
        return spelling + " on shared memory";
      }
      return fmt::format("{} on the stray address {:#x}", spelling, event.address);
    case Fault::misaligned_access:
      return fmt::format("{} on the misaligned address {:#x}", spelling, event.address);
    case Fault::local_atomic: return spelling + " on local memory";
    case Fault::constant_write: return spelling + " on constant memory";
    case Fault::outside_mask:
      return fmt::format("{} by a lane outside its mask {:#x}", spelling, event.address);
    case Fault::bad_jump: return spelling + " to a stray address";
    case Fault::failed_assertion: return "a failed assertion";
    default: return "a trap";
  }
}

}  // namespace

/// A toolkit may be installed anywhere, so its headers are known by their company.
Author author_of(const std::string& file) {
  std::error_code ignored;
  for (fs::path folder = fs::path(file).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / "gpu" / "listing.hpp", ignored)) {
      return Author::harness;
    }
    if (fs::exists(folder / "crt" / "host_runtime.h", ignored)) {
      return Author::toolkit;
    }
  }
  return origin_of(file) == Origin::toolchain ? Author::toolkit : Author::user;
}

SourceLine line_of(const Thread& thread) {
  for (auto frame = thread.frames.rbegin(); frame != thread.frames.rend(); ++frame) {
    const LineTable& table = *frame->function->lines;
    for (std::uint32_t index = frame->function->code[frame->at].location; index != 0;
         index = table.locations[index].inlined_at) {
      const LineTable::Location& location = table.locations[index];
      const auto file = table.files.find(location.file);
      if (location.line != 0 && file != table.files.end() &&
          author_of(file->second) == Author::user) {
        return {fs::path(file->second).lexically_normal(), location.line};
      }
    }
  }
  return {};
}

std::string variable_at(const Memory& memory, Word address) {
  const Allocation* allocation = memory.find(address, 1);
  if (allocation == nullptr || allocation->name.empty()) {
    return "";
  }
  return variable_name(without_file(allocation->name), address - allocation->address);
}

std::string cause_of_stop(const Program& program, const Thread& thread) {
  const Event& event = thread.event;
  std::string cause = "the instruction " + event.instruction->spelling;
  if (event.kind == EventKind::fault) {
    cause = fault_text(event);
  } else if (event.instruction->opcode == Opcode::call) {
    const Function& callee = *program.function_at(event.address);
    cause = (callee.code.empty() ? "a call of " : "a too deep or ill-fitting call of ") +
            demangled(without_file(callee.name));
  }
  return at_line(cause, line_of(thread));
}

}  // namespace atomverify::ptx
