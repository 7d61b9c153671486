// What differential.cu exports.
#pragma once

/// Is given a case's text, its three inputs and its two results.
using CompareResults = void (*)(const char* text, const unsigned long long* inputs,
                                unsigned long long on_host, unsigned long long on_device);

/// Takes three inputs for each row, of which there are a multiple of 32. Returns a cudaError_t.
extern "C" int run_arithmetic(const unsigned long long* inputs, unsigned rows,
                              CompareResults compare);
