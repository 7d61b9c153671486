_atomverify_recipe(omp TOOLCHAIN host NATIVE omp-atomic PREBUILT OPTIONS -fopenmp)
