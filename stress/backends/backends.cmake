# Registers the backends, in the order of `--backend all`. The first is the default.
foreach(backend IN ITEMS omp threads cuda hip opencl cuda-emulated hip-emulated ptx)
  include("${CMAKE_CURRENT_LIST_DIR}/${backend}/recipe.cmake")
endforeach()
