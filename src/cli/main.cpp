#include "cli/program.hpp"

int main(int argc, char** argv) { return atomverify::run_program(argc, argv); }
