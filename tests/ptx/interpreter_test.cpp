// PTX written by hand, which needs no toolkit.

#include <fmt/core.h>

#include <cstring>
#include <random>

#include "ptx/diagnosis.hpp"
#include "ptx/launch.hpp"
#include "support/catch.hpp"

namespace atomverify::ptx {
namespace {

using Catch::Matchers::Equals;

const std::string ptx_header = ".version 8.3\n.target sm_90\n.address_size 64\n";

/// The kernel `k`, whose register `out` points to 16 bytes.
std::string kernel_with(const std::string& body, const std::string& globals = "") {
  return ptx_header + globals +
         "\n.entry k(.param .u64 k_0) {\n.reg .b64 out, %rd<4>; .reg .b32 %r<4>; .reg .pred "
         "%p<2>;\n"
         "ld.param.u64 out, [k_0];\n" +
         body + "\nret;\n}\n";
}

struct KernelRun {
  explicit KernelRun(const std::string& text, Bits initial = 0) {
    const Function& kernel = *program.function(program.link({text}), "k");
    const Word address = program.memory().allocate({.size = sizeof out});
    std::memcpy(bytes_at(address), &initial, sizeof out);
    const void* argument = &address;
    if (const std::optional<Thread> stopped = launch(program, kernel, {}, &argument)) {
      kind = stopped->event.kind;
      cause = cause_of_stop(program, *stopped);
    }
    std::memcpy(out.data(), bytes_at(address), sizeof out);
  }

  Program program;
  std::array<Word, 2> out{};
  EventKind kind = EventKind::returned;
  std::string cause;
};

std::string link_error(const std::string& text) {
  try {
    Program().link({text});
  } catch (const BadPtx& error) {
    return error.what();
  }
  return "";
}

const std::string assorted_ptx = kernel_with(R"(
  .local .align 16 .b8 depot[16]; .shared .align 4 .b8 words[8];
  .loc 1 7 3
  .loc 2 40 1, function_name $L__info+4, inlined_at 1 7 3
  mov.u32 %r0, %tid.x; /* two on a line */ setp.eq.s32 %p0|%p1, %r0, 0;
  { .reg .b128 wide; .reg.b64 lo, hi; mov.b64 lo, 0x10; mov.b64 hi, -1; mov.b128 wide, {lo, hi};
    atom.exch.relaxed.gpu.b128 wide, [out], wide; mov.b128 {lo, hi}, wide; st.local.v2.u64 [depot], {hi, lo}; }
  { again: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 3; @%p0 bra again; }
  { again: add.u32 %r0, %r0, 010; setp.ge.u32 %p0, %r0, 20U; @!%p0 bra again; }
  { .param .b32 in; .param .b32 result; st.param.b32 [in+0], %r0; ld.global.u64 %rd0, [pointers+8];
    type: .callprototype (.param .b32 _) _ (.param .b32 _); call (result), %rd0, (in), type; ld.param.b32 %r1, [result]; }
  targets: .branchtargets skipped, taken; mov.u32 %r2, 1; brx.idx %r2, targets;
  skipped: trap;
  taken: st.shared.u32 [words+4], %r1; cvta.shared.u64 %rd1, words; add.u64 %rd1, %rd1, 8; ld.u32 %r1, [%rd1+-4];
  red.global.add.u32 [out], %r1; mov.f32 %r3, 1.5e0; shfl.sync.idx.b32 %r3|%p0, %r3, 0, 31, 1;
  ld.global.u64 %rd2, [pointers]; ld.s8 %r2, [%rd2]; st.v2.u32 [out+8], {%r3, %r2};)",
                                             R"(
  .const .b8 bytes[3] = {1, 254};
  .func (.param .b32 doubled) twice(.param .b32 value) { .reg .b32 x; ld.param.b32 x, [value]; add.s32 x, x, x; st.param.b32 [doubled], x; ret; }
  .visible .global .align 8 .u64 pointers[2] = {generic(bytes)+1, twice};
  .file 1 "/src/my \"lib\".cuh"
  .section .debug_str { $L__info: .b8 95,0 })");

/// Cuts, copies and swaps pieces, mostly of whole words.
std::string mutated(std::string text, std::mt19937& random) {
  const auto word_start = [&] {
    return std::min(text.find_first_of(" .,;[{", random() % text.size()), text.size());
  };
  for (auto edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = word_start();
    const std::size_t length = std::min(text.find_first_of(" .,;]}", at + 1), text.size()) - at;
    const std::size_t from = word_start();
    const std::array<std::string, 5> pieces{
        "", text.substr(from, text.find_first_of(" .,;]}", from + 1) - from),
        std::string(1, static_cast<char>(random())),
        " " + std::to_string(Word{random()} << random() % 33), text.substr(from, random() % 40)};
    text.replace(at, random() % 4 == 0 ? 0 : length, pieces[random() % pieces.size()]);
  }
  return random() % 20 == 0 ? text.substr(0, random() % (text.size() + 1)) : text;
}

}  // namespace

TEST_CASE("Scopes, vectors, calls, tables and address spaces work as inline assembly writes them") {
  std::string with_crlf;
  for (const char letter : assorted_ptx) {
    with_crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  }
  for (const std::string& text : {assorted_ptx, with_crlf}) {
    const KernelRun run(text);
    CHECK_THAT(run.cause, Equals(""));
    CHECK(run.out == std::array<Word, 2>{0x10 + 2 * 27, 0xFFFFFFFE'3FC00000});
  }
}

TEST_CASE("Each atomic stores what the ISA says") {
  const auto [operation, before, after] = GENERATE(table<std::string, Word, Word>({
      {"atom.inc.u32 %r0, [out], 5", 5, 0},
      {"atom.inc.u32 %r0, [out], 5", 4, 5},
      {"atom.dec.u32 %r0, [out], 5", 0, 5},
      {"atom.dec.u32 %r0, [out], 5", 9, 5},
      {"red.min.s32 [out], -1", 0x7'00000001, 0x7'FFFFFFFF},
      {"red.min.u32 [out], -1", 1, 1},
      {"atom.max.s64 _, [out], 2", ~Word{0}, 2},
      {"atom.cas.b16 %r0, [out+2], 1, 0xABCD", 0x10002, 0xABCD0002},
      {"atom.cas.b32 %r0, [out], 1, 7", 2, 2},
      {"red.xor.b32 [out], 6; red.or.b32 [out], 8; red.and.b32 [out], 13", 3, 13},
      {"red.add.noftz.f16x2 [out], 0x3C000001", 0x3C000001, 0x40000002},
      {"red.add.noftz.bf16 [out], 0x3F80", 0x3F80, 0x4000},
      {"red.global.add.v2.f32 [out], {1.0, 2.0}", 0x3F800000'3F800000, 0x40400000'40000000},
      {"red.add.f64 [out], 0d0000000000000001", 1, 2},
      // Subnormals are flushed in global memory, and kept in shared memory.
      {"red.add.f32 [out], 0f00000001", 1, 0},
      {".shared .b32 s; st.shared.b32 [s], 1; red.shared.add.f32 [s], 0f00000001; ld.shared.b32 "
       "%r0, [s]; st.b32 [out], %r0",
       0, 2},
      // A card's carry flag is set where a subtraction does not borrow.
      {"sub.cc.u32 %r0, 5, 3; addc.u32 %r0, 0, 0; st.b32 [out], %r0", 0, 1},
  }));
  INFO(operation);
  const KernelRun run(kernel_with(operation + ";"), before);
  CHECK_THAT(run.cause, Equals(""));
  CHECK(run.out[0] == after);
}

TEST_CASE("A bad access stops the thread, and touches nothing") {
  Word ours = 7;
  const auto [body, cause] = GENERATE_REF(table<std::string, std::string>({
      {fmt::format("st.u64 [{}], 0", reinterpret_cast<Word>(&ours)), "st.u64 on the stray address"},
      {"st.u8 [out+16], 1", "stray"},
      {"st.u8 [out-1], 1", "stray"},
      {"ld.v2.u64 {%rd0, %rd1}, [-8]", "stray"},
      {"st.u32 [out+2], 1", "misaligned"},
      {".local .b32 x; st.local.u32 [x+400], 1", "stray"},
      {".shared .b32 x; st.shared.u32 [x+4], 1", "stray"},
      {".shared .b32 x; cvta.shared.u64 %rd0, x; red.global.add.u32 [%rd0], 1", "on shared memory"},
      {".local .b32 x; red.add.u32 [x], 1", "on local memory"},
      {".const .b32 x; st.u32 [x], 1", "on constant memory"},
      {"bar.warp.sync 2", "outside its mask"},
      {"call out", "to a stray address"},
      {"t: .branchtargets l; l: brx.idx 1, t", "to a stray address"},
  }));
  INFO(body);
  const KernelRun run(kernel_with(body + ";"));
  CHECK(run.kind == EventKind::fault);
  CHECK_THAT(run.cause, Has(cause));
  CHECK((ours == 7 && run.out == std::array<Word, 2>{}));
}

TEST_CASE("What is not decoded is named, with its line, but only when a thread reaches it") {
  const auto [body, name] = GENERATE(table<std::string, std::string>({
      {"sin.approx.f32 %r0, %r0", "the instruction sin.approx.f32"},
      {"add.novel.u32 %r0, %r0, 1", "the instruction add.novel.u32"},
      {"shfl.idx.b32 %r0, %r0, 0, 31", "the instruction shfl.idx.b32"},
      {"mov.u32 %r0, %clusterid.x", "the instruction mov.u32 with %clusterid"},
      {"add.u32 %r0, %r0, 1 << 3", "the instruction add.u32 with an operand of an unknown form"},
      {"call malloc", "a call of malloc"},
      {"call k2", "a too deep or ill-fitting call of k2"},
  }));
  const std::string globals =
      ".extern .func malloc(); .func k2() { call k2; } .file 3 \"/src/lib.cuh\"";
  const std::string guarded =
      "ld.u32 %r1, [out]; setp.ne.u32 %p0, %r1, 0; .loc 3 12 1\n@%p0 " + body + ";";
  CHECK(KernelRun(kernel_with(guarded, globals), 0).kind == EventKind::returned);
  const KernelRun run(kernel_with(guarded, globals), 1);
  CHECK(run.kind == EventKind::unsupported);
  CHECK(run.cause == name + " at /src/lib.cuh:12");
}

TEST_CASE("Malformed or huge PTX is refused, with the cause") {
  CHECK_THAT(link_error(""), Has("line 1 of the PTX: the text ends where '.version' should come"));
  CHECK_THAT(link_error(ptx_header + "\n.entry k() { ret }"),
             Has("line 5 of the PTX: '}' stands where ';' should"));
  CHECK_THAT(link_error(ptx_header + ".entry k() { ret;"), Has("the text ends"));
  CHECK_THAT(link_error(ptx_header + "/* "), Has("a comment never ends"));
  CHECK_THAT(link_error(ptx_header + ".global .b8 x[1] = {1, 2};"), Has("more initial values"));
  CHECK_THAT(link_error(ptx_header + ".global .b64 x[4294967296][4294967296];"),
             Has("more than 1024 MiB"));
  CHECK_THAT(link_error(kernel_with(".local .b8 x[999999];")), Has("512 KiB of local memory"));
  CHECK_THAT(link_error(kernel_with(std::string(300, '{'))), Has("nested more than 256 deep"));
  CHECK_THAT(link_error(std::string(max_ptx_bytes + 1, ' ')), Has("the limit is 64 MiB"));
  CHECK_THAT(link_error(kernel_with(".reg .b32 many<4000000000>; mov.b32 many3999999999, 1;")),
             Equals(""));
}

TEST_CASE("Damaged PTX is refused or runs, and nothing else happens") {
  std::mt19937 random(1);
  int refused = 0;
  int run = 0;
  constexpr int texts = 20'000 / ATOMVERIFY_THINNING;
  for (int i = 0; i < texts; ++i) {
    const std::string text = mutated(assorted_ptx, random);
    Program program;
    const Function* kernel = nullptr;
    try {
      kernel = program.function(program.link({text}), "k");
    } catch (const BadPtx& error) {
      REQUIRE(std::ranges::all_of(std::string_view(error.what()),
                                  [](char letter) { return letter >= ' '; }));
      ++refused;
    }
    if (kernel == nullptr || kernel->passed.size() != 1 || kernel->passed[0].size != sizeof(Word)) {
      continue;
    }
    const Word address = program.memory().allocate({.size = 16});
    const void* argument = &address;
    Interpreter interpreter(program, {});
    Thread thread;
    interpreter.start(thread, *kernel, &argument);
    for (int events = 0; events < 12 && thread.event.kind <= EventKind::long_loop; ++events) {
      if (thread.event.kind == EventKind::access) {
        REQUIRE(program.memory().find(thread.event.address, 1) != nullptr);
        stored_by(thread.event, random());
      }
      interpreter.resume(thread, {code_window});
    }
    ++run;
  }
  CHECK(refused > texts / 10);
  CHECK(run > texts / 10);
}

}  // namespace atomverify::ptx
