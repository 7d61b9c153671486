// What the host and a kernel exchange, and the qualifiers of the code that they share. Compiles as
// C++ and as OpenCL C.
#ifndef ATOMVERIFY_RECORDS_H
#define ATOMVERIFY_RECORDS_H

// ATOMVERIFY_OUTLINE marks a function that is too large to copy to each call. ATOMVERIFY_GLOBAL is
// the address space of the tables, and ATOMVERIFY_SPACE that of the cells. For OpenCL, adapter.clh
// defines the latter, and the driver ATOMVERIFY_ON_CPU.
#ifdef __OPENCL_VERSION__
#define ATOMVERIFY_FUNCTION
#define ATOMVERIFY_INLINE static inline __attribute__((always_inline))
#define ATOMVERIFY_OUTLINE ATOMVERIFY_INLINE  // PoCL inlines it anyway, and sooner this way.
#define ATOMVERIFY_GLOBAL __global
typedef ulong AtomverifyWord;
typedef ulong AtomverifyBits;
#else
#include <stddef.h>

#include "atomverify/module/target.hpp"
#define ATOMVERIFY_OUTLINE __device__ __attribute__((noinline))
#define ATOMVERIFY_GLOBAL
#define ATOMVERIFY_SPACE
#ifdef ATOMVERIFY_HOST
#define ATOMVERIFY_ON_CPU 1
#else
#define ATOMVERIFY_ON_CPU 0
#endif
typedef unsigned long long AtomverifyWord;
typedef __uint128_t AtomverifyBits;
#endif

// The three controls are in the order of `Control`.
enum AtomverifyPerformer {
  atomverify_by_subject,
  atomverify_by_subject_unused,  // The result is dropped, so the compiler may pick another
                                 // instruction.
  atomverify_by_bystander,
  atomverify_by_lost_update,
  atomverify_by_two_steps,
  atomverify_by_wide_write,
  atomverify_by_meaning  // Only answers what the call would store.
};

// One call. `operation`, `type` and `form` hold the values of their enumerations. In a race, a
// call on 16 bytes is followed by a record of its operands' upper halves, and so is its reply.
// One whose type is `atomverify_bytes` is followed by a record for each 8 bytes of its cell. Its
// own `a` is the cell's size, and `b` that of the memory around it, plus 256 for each byte before
// it.
typedef struct {
  AtomverifyWord a;
  AtomverifyWord b;
  unsigned short offset;  // In bytes, from the round's block. It may reach into later blocks.
  unsigned short entry;
  unsigned char performer;
  unsigned char operation;
  unsigned char type;
  unsigned char form;
} AtomverifyCall;

typedef struct {
  AtomverifyWord value;
  AtomverifyWord swapped;
} AtomverifyReply;

// A reply, before it is written down.
typedef struct {
  AtomverifyBits value;
  AtomverifyWord swapped;
} AtomverifyResult;

// What one thread does in a race: the same calls on one fresh 16-byte block after another. The
// threads that race each other are an instance of the scenario, and a launch has many. Blocks are
// counted from the start of the memory that the thread's workgroup (a thread block, to CUDA) uses.
typedef struct {
  unsigned first_call;
  unsigned calls;
  unsigned first_reply;
  unsigned rounds;  // 0 for an idle thread.
  unsigned first_block;
  unsigned stride;
  unsigned rank;             // Within the instance.
  unsigned barrier_block;    // Where the instance's threads tell each other how far they are.
  unsigned barrier_threads;  // 0 if they cannot run at once.
  unsigned rounds_per_barrier;
  unsigned max_polls;  // At one barrier.
  unsigned delay_mask;
} AtomverifyThread;

// Where the rounds of one instance have left their results. Here blocks are counted from the start
// of all memory. The threads' replies follow one another, each round by round.
typedef struct {
  unsigned first_block;
  unsigned stride;
  unsigned rounds;
  unsigned first_reply;
} AtomverifyInstance;

// Has one thread count the outcomes of some instances of one scenario. From `first_word` on it
// writes how many rows follow, or more than `capacity` if it gave up. A row is a count, the words
// of the round's blocks, and those of each thread's replies.
typedef struct {
  unsigned first_instance;
  unsigned instances;
  unsigned frame_words;
  unsigned threads;
  unsigned reply_words[4];
  unsigned first_word;
  unsigned row_words;
  unsigned capacity;
} AtomverifyTally;

// All zero in a race. In a storm the threads take their calls from the table in order.
typedef struct {
  unsigned threads;
  unsigned calls_per_thread;
  unsigned uniform;     // Whether every call is on the first byte of the first block.
  unsigned block_mask;  // The bits of a thread's index that pick its block.
} AtomverifyStorm;

// The 16-byte blocks that a workgroup's shared memory holds.
#define ATOMVERIFY_SHARED_BLOCKS 1024

#endif
