# ptxas only checks the PTX, so it need not optimise. The worker supplies the CUDA runtime, and
# binds what that lacks after loading.
_atomverify_recipe(ptx TOOLCHAIN nvcc NATIVE cuda-native
  OPTIONS -DATOMVERIFY_INTERPRETED -lineinfo --no-compress -Xptxas -O0 -Xcompiler -g1
  LINK_OPTIONS -L {lib}/ptx -cudadevrt none -Xlinker -zundefs -Xlinker -zlazy)
